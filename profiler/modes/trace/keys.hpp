#pragma once

#include "results/grouping.hpp"

namespace counterbook::results {

inline constexpr Series call_series = "call";

namespace keys {

inline constexpr IntegerKey thread{{"thread", "Of an API call.", InTable::if_it_varies}};
inline constexpr IntegerKey registers{
    {"registers", "Of a kernel in a trace, for each thread.", InTable::never}};
inline constexpr IntegerKey static_shared{
    {"static_shared", "Of a kernel in a trace: bytes for each block.", InTable::never}};
inline constexpr IntegerKey bytes{{"bytes", "Of a copy or a memset."}};
inline constexpr TextKey source_memory{{"source_memory", "Of a copy or a memset.", InTable::never}};
inline constexpr TextKey destination_memory{
    {"destination_memory", "Of a copy.", InTable::never, true}};

}  // namespace keys

}  // namespace counterbook::results
