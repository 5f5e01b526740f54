#include "profiler/modes/source/worker/cubins.hpp"

#include <fmt/format.h>

#include <deque>
#include <fstream>
#include <future>
#include <ranges>

#include "profiler/modes/source/messages.hpp"
#include "profiler/modes/source/nvdisasm.hpp"

namespace counterbook::profiler {

std::filesystem::path Cubins::path_of(std::uint32_t cubin) const {
  return job_.scratch_dir / fmt::format("{:08x}.cubin", cubin);
}

void Cubins::keep(const wire::Frame& cubin) {
  const std::uint32_t crc = cubin.as<wire::Cubin>().crc;
  if (!kept_.insert(crc).second) return;
  std::ofstream file(path_of(crc), std::ios::binary);
  file.write(reinterpret_cast<const char*>(cubin.blob.data()), std::ssize(cubin.blob));
}

// nvdisasm takes half a second to start, so several run at once.
std::map<std::uint32_t, Disassembly> Cubins::disassemble(const std::vector<KernelCounts>& kernels) {
  std::map<std::uint32_t, std::set<std::string>> wanted;
  for (const KernelCounts& kernel : kernels) {
    for (const auto& function : std::views::keys(kernel.functions)) {
      if (kept_.contains(function.cubin)) wanted[function.cubin].insert(function.symbol);
    }
  }
  const std::string nvdisasm = find_tool(nvdisasm_tool).path;
  std::map<std::uint32_t, Disassembly> found;
  std::deque<std::pair<std::uint32_t, std::future<Disassembly>>> running;
  const auto await_first = [&] {
    try {
      found[running.front().first] = running.front().second.get();
    } catch (const std::exception& error) {
      const Problem problem = problem_of(error);
      job_.warn_of_missing(problem.detail + ' ' + problem.fix);
    }
    running.pop_front();
  };
  for (const auto& [cubin, symbols] : wanted) {
    if (running.size() > std::thread::hardware_concurrency() / 2) await_first();
    running.emplace_back(cubin, std::async(std::launch::async, profiler::disassemble, nvdisasm,
                                           path_of(cubin), symbols));
  }
  while (!running.empty()) await_first();
  return found;
}

}  // namespace counterbook::profiler
