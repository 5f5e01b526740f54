#include "profiler/modes/stalls/agent/pc_session.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <span>

#include "profiler/cuda/libraries.hpp"
#include "profiler/modes/stalls/messages.hpp"
#include "profiler/modes/stalls/options.hpp"

namespace counterbook::profiler::agent {

namespace {

constexpr std::size_t instructions_at_once = 8192;
constexpr int default_period_log2 = 15;

}  // namespace

PcSession::Buffer::Buffer(std::size_t instructions, std::size_t reasons)
    : counts(instructions * reasons), records(instructions) {
  for (std::size_t i = 0; i < instructions; ++i) {
    records[i].size = sizeof(CUpti_PCSamplingPCData);
    records[i].stallReason = &counts.at(i * reasons);
  }
  data.collectNumPcs = instructions;
  data.pPcData = records.data();
}

PcSession::PcSession(JobLink& link, CUcontext context)
    : link_(link),
      context_(context),
      of_cupti_(instructions_at_once, learn_reasons()),
      ours_(instructions_at_once, reasons_.size()) {
  std::array<CUpti_PCSamplingConfigurationInfo, 5> all{};
  auto& [reasons, buffer, mode, period, control] = all;
  reasons.attributeType = CUPTI_PC_SAMPLING_CONFIGURATION_ATTR_TYPE_STALL_REASON;
  reasons.attributeData.stallReasonData = {reason_ids_.size(), reason_ids_.data()};
  buffer.attributeType = CUPTI_PC_SAMPLING_CONFIGURATION_ATTR_TYPE_SAMPLING_DATA_BUFFER;
  buffer.attributeData.samplingDataBufferData.samplingDataBuffer = &of_cupti_.data;
  mode.attributeType = CUPTI_PC_SAMPLING_CONFIGURATION_ATTR_TYPE_COLLECTION_MODE;
  mode.attributeData.collectionModeData.collectionMode =
      CUPTI_PC_SAMPLING_COLLECTION_MODE_CONTINUOUS;
  period.attributeType = CUPTI_PC_SAMPLING_CONFIGURATION_ATTR_TYPE_SAMPLING_PERIOD;
  period.attributeData.samplingPeriodData.samplingPeriod =
      link.settings.request.get(options::period_log2).value_or(default_period_log2);
  control.attributeType = CUPTI_PC_SAMPLING_CONFIGURATION_ATTR_TYPE_ENABLE_START_STOP_CONTROL;
  control.attributeData.enableStartStopControlData.enableStartStopControl = 1;
  CUpti_PCSamplingConfigurationInfoParams params{CUpti_PCSamplingConfigurationInfoParamsSize,
                                                 nullptr, context, all.size(), all.data()};
  CUPTI_CALL(cuptiPCSamplingSetConfigurationAttribute, &params);
}

PcSession::~PcSession() {
  CUpti_PCSamplingDisableParams params{CUpti_PCSamplingDisableParamsSize, nullptr, context_};
  if (disable_(&params) != CUPTI_SUCCESS) return;
  link_.attempt([&] { send(of_cupti_.data); });
}

std::size_t PcSession::learn_reasons() {
  CUpti_PCSamplingEnableParams enable{CUpti_PCSamplingEnableParamsSize, nullptr, context_};
  CUPTI_CALL(cuptiPCSamplingEnable, &enable);
  std::size_t count = 0;
  CUpti_PCSamplingGetNumStallReasonsParams size{CUpti_PCSamplingGetNumStallReasonsParamsSize,
                                                nullptr, context_, &count};
  CUPTI_CALL(cuptiPCSamplingGetNumStallReasons, &size);

  std::vector<std::array<char, CUPTI_STALL_REASON_STRING_SIZE>> texts(count);
  std::vector<char*> names;
  names.reserve(count);
  for (auto& text : texts) names.push_back(text.data());
  reason_ids_.resize(count);
  CUpti_PCSamplingGetStallReasonsParams params{CUpti_PCSamplingGetStallReasonsParamsSize,
                                               nullptr,
                                               context_,
                                               count,
                                               reason_ids_.data(),
                                               names.data()};
  CUPTI_CALL(cuptiPCSamplingGetStallReasons, &params);
  reasons_.assign(names.begin(), names.end());
  return count;
}

void PcSession::start() {
  const cuda::CurrentContext current(context_);
  DRIVER_CALL(cuCtxSynchronize);
  CUpti_PCSamplingStartParams params{CUpti_PCSamplingStartParamsSize, nullptr, context_};
  CUPTI_CALL(cuptiPCSamplingStart, &params);
  is_started_ = true;
}

void PcSession::stop() {
  if (!std::exchange(is_started_, false)) return;
  const cuda::CurrentContext current(context_);
  CUpti_PCSamplingStopParams params{CUpti_PCSamplingStopParamsSize, nullptr, context_};
  CUPTI_CALL(cuptiPCSamplingStop, &params);
  hand_over();
}

void PcSession::hand_over() {
  do {
    ours_.data.totalNumPcs = ours_.data.remainingNumPcs = ours_.data.droppedSamples = 0;
    CUpti_PCSamplingGetDataParams params{CUpti_PCSamplingGetDataParamsSize, nullptr, context_,
                                         &ours_.data};
    const CUptiResult status = CUPTI(cuptiPCSamplingGetData)(&params);
    if (ours_.data.hardwareBufferFull == 0) cuda::check(status, "cuptiPCSamplingGetData");
    send(ours_.data);
  } while (ours_.data.totalNumPcs > 0 &&
           (ours_.data.remainingNumPcs > 0 || of_cupti_.data.totalNumPcs > 0));
}

void PcSession::send(const CUpti_PCSamplingData& data) {
  if (data.totalNumPcs == 0 && data.hardwareBufferFull == 0) return;
  wire::PcSamples message{.reasons = reasons_,
                          .dropped = data.droppedSamples,
                          .has_overflowed = data.hardwareBufferFull != 0};
  std::map<std::pair<std::uint32_t, std::string_view>, std::size_t> places;
  for (const CUpti_PCSamplingPCData& record : std::span(data.pPcData, data.totalNumPcs)) {
    const auto cubin = static_cast<std::uint32_t>(record.cubinCrc);
    const char* symbol = record.functionName != nullptr ? record.functionName : "";
    const auto [place, is_new] = places.try_emplace({cubin, symbol}, message.functions.size());
    if (is_new) message.functions.push_back({cubin, symbol});
    for (const auto [id, samples] : std::span(record.stallReason, record.stallReasonCount)) {
      const std::uint64_t reason = std::ranges::find(reason_ids_, id) - reason_ids_.begin();
      message.functions[place->second].counts.push_back({record.pcOffset, reason, samples});
    }
  }
  link_.channel.send(message);
}

}  // namespace counterbook::profiler::agent
