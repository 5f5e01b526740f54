#pragma once

#include "catalog/cupti/shared_library.hpp"

namespace counterbook::catalog {

struct HostLibraries {
  SharedLibrary perfworks;  // first, so that CUPTI finds its own sibling already loaded
  SharedLibrary cupti;
};

// Loads Perfworks.
const HostLibraries& host_libraries();

}  // namespace counterbook::catalog
