#include "catalog/counter_sum.hpp"

#include "catalog/cupti/undeclared.hpp"

namespace counterbook::catalog {

namespace {

using namespace undeclared;

struct ExtractPrefix {
  Head head;
  const std::uint8_t* image = nullptr;
  std::size_t image_size = 0;
  std::uint8_t* prefix = nullptr;
  std::size_t prefix_size = 0;
};

template <typename Last>
struct CopyOfOneRange {
  Head head;
  const std::uint8_t* prefix = nullptr;
  std::size_t prefix_size = 0;
  std::uint32_t max_ranges = 1;
  std::uint32_t max_tree_nodes = 1;
  std::uint32_t max_name_length = 16;
  const std::uint8_t* model = nullptr;
  Last copy{};  // its size, or where to put it
};

struct Create {
  Head head;
  std::uint8_t* image = nullptr;
  void* combiner = nullptr;
};

struct CreateRange {
  Head head;
  void* combiner = nullptr;
  std::size_t name_count = 0;
  const char* const* names = nullptr;
  std::size_t index = 0;
};

struct SumIntoRange {
  Head head;
  void* combiner = nullptr;
  std::size_t sum_index = 0;
  const std::uint8_t* image = nullptr;
  std::size_t index = 0;
};

// It adds the counts of samples too, by which evaluation divides.
struct AccumulateIntoRange {
  Head head;
  void* combiner = nullptr;
  std::size_t sum_index = 0;
  std::uint32_t sum_multiplier = 1;
  const std::uint8_t* image = nullptr;
  std::size_t index = 0;
  std::uint32_t multiplier = 1;
};

// A copy has the GPU's layout, which an image fresh from CUPTI lacks until it is filled.
std::vector<std::uint8_t> empty_copy_of(std::span<const std::uint8_t> model) {
  constexpr const char* extract = "NVPW_CounterData_ExtractCounterDataPrefix";
  auto extraction = call(extract, ExtractPrefix{.image = model.data(), .image_size = model.size()});
  std::vector<std::uint8_t> prefix(extraction.prefix_size);
  extraction.prefix = prefix.data();
  call(extract, extraction);

  const auto copy_to = [&]<typename Last>(Last copy) {
    return CopyOfOneRange<Last>{
        .prefix = prefix.data(), .prefix_size = prefix.size(), .model = model.data(), .copy = copy};
  };
  std::vector<std::uint8_t> image(
      call("NVPW_CounterData_CalculateCounterDataImageCopySize", copy_to(std::size_t{0})).copy);
  call("NVPW_CounterData_InitializeCounterDataImageCopy", copy_to(image.data()));
  return image;
}

std::shared_ptr<void> combiner_into(std::uint8_t* image) {
  return owned(call("NVPW_CounterDataCombiner_Create", Create{.image = image}).combiner,
               "NVPW_CounterDataCombiner_Destroy");
}

}  // namespace

CounterSum::CounterSum(std::span<const std::uint8_t> model)
    : image_(empty_copy_of(model)), combiner_(combiner_into(image_.data())) {
  const char* name = "sum";
  call("NVPW_CounterDataCombiner_CreateRange",
       CreateRange{.combiner = combiner_.get(), .name_count = 1, .names = &name});
}

void CounterSum::add(std::span<const std::uint8_t> image, std::size_t range_index) {
  call("NVPW_CounterDataCombiner_SumIntoRange",
       SumIntoRange{.combiner = combiner_.get(), .image = image.data(), .index = range_index});
}

void CounterSum::add_to_mean(std::span<const std::uint8_t> image, std::size_t range_index) {
  call("NVPW_CounterDataCombiner_AccumulateIntoRange",
       AccumulateIntoRange{
           .combiner = combiner_.get(), .image = image.data(), .index = range_index});
}

}  // namespace counterbook::catalog
