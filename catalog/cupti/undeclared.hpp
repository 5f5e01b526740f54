#pragma once

#include <cstddef>
#include <memory>

#include "catalog/cupti/library.hpp"
#include "catalog/cupti/perfworks.hpp"

// Calls of Perfworks that every release's library exports, and that the headers lack from CUDA 13.1
// or 13.2 on. Their callers write out the layouts of their parameters, each beginning with a Head.
namespace counterbook::catalog::undeclared {

struct Head {
  std::size_t struct_size = 0;
  void* reserved = nullptr;
};

template <typename Fields>
Fields call(const char* name, Fields fields) {
  fields.head.struct_size = sizeof fields;
  check_perfworks(host_libraries().perfworks.function<int(Fields*)>(name)(&fields), name);
  return fields;
}

// For a call that takes an object alone.
struct Object {
  Head head{sizeof(Object)};
  void* object = nullptr;
};

inline std::shared_ptr<void> owned(void* object, const char* destroying_call) {
  auto* destroy = host_libraries().perfworks.function<int(Object*)>(destroying_call);
  return {object, [destroy](void* its) {
            Object fields{.object = its};
            destroy(&fields);
          }};
}

}  // namespace counterbook::catalog::undeclared
