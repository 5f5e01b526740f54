#pragma once

#include <array>
#include <map>
#include <string>
#include <vector>

#include "results/keys.hpp"

namespace counterbook::ncu {

// The NVTX ranges around a launch, as ncu prints them under --nvtx.
class RangeStack {
 public:
  static constexpr std::array csv_headings{
      "thread Domain:Push/Pop_Range:PL_Type:PL_Value:CLR_Type:Color:Msg_Type:Msg",
      "Id:Domain:Start/Stop_Range:PL_Type:PL_Value:CLR_Type:Color:Msg_Type:Msg"};

  explicit RangeStack(const results::Keys& launch);

  std::vector<std::string> csv_cells() const;
  std::string text() const;

 private:
  using Ranges = std::map<std::string, std::vector<std::string>>;  // names, by domain

  Ranges pushed_;
  Ranges started_;
  std::string thread_;
};

}  // namespace counterbook::ncu
