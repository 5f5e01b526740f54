#include "profiler/agent/launches/module_facts.hpp"

#include <elf.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <set>
#include <string_view>

namespace counterbook::profiler::agent {

namespace {

using Bytes = std::span<const std::uint8_t>;

constexpr unsigned char kernel_flag = 0x10;  // in a symbol's st_other

// Whatever lies outside the file is empty.
Bytes part_of(Bytes bytes, std::size_t offset, std::size_t size) {
  const bool fits = offset <= bytes.size() && size <= bytes.size() - offset;
  return fits ? bytes.subspan(offset, size) : Bytes();
}

template <typename Entry>
std::vector<Entry> table_of(Bytes bytes) {
  std::vector<Entry> entries(bytes.size() / sizeof(Entry));
  if (!entries.empty()) std::memcpy(entries.data(), bytes.data(), entries.size() * sizeof(Entry));
  return entries;
}

class Module {
 public:
  explicit Module(Bytes cubin) : cubin_(cubin) {
    const auto header = table_of<Elf64_Ehdr>(part_of(cubin, 0, sizeof(Elf64_Ehdr)));
    if (header.empty() || std::memcmp(header[0].e_ident, ELFMAG, SELFMAG) != 0) return;
    sections_ = table_of<Elf64_Shdr>(
        part_of(cubin, header[0].e_shoff, header[0].e_shnum * sizeof(Elf64_Shdr)));
    const auto table = std::ranges::find(sections_, Elf64_Word{SHT_SYMTAB}, &Elf64_Shdr::sh_type);
    if (table == sections_.end() || table->sh_link >= sections_.size()) return;
    symbols_ = table_of<Elf64_Sym>(content_of(*table));
    names_ = content_of(sections_[table->sh_link]);
  }

  const std::vector<Elf64_Sym>& symbols() const { return symbols_; }

  std::string_view name_of(const Elf64_Sym& symbol) const {
    if (symbol.st_name >= names_.size()) return {};
    const auto* name = reinterpret_cast<const char*>(&names_[symbol.st_name]);
    return {name, strnlen(name, names_.size() - symbol.st_name)};
  }

  // For each symbol, the sections that refer to it. A function has a section of its own.
  std::multimap<std::size_t, std::size_t> references() const {
    std::multimap<std::size_t, std::size_t> found;
    const auto add = [&](const Elf64_Shdr& section, const auto& relocations) {
      for (const auto& each : relocations) found.emplace(ELF64_R_SYM(each.r_info), section.sh_info);
    };
    for (const Elf64_Shdr& section : sections_) {
      if (section.sh_type == SHT_REL) add(section, table_of<Elf64_Rel>(content_of(section)));
      if (section.sh_type == SHT_RELA) add(section, table_of<Elf64_Rela>(content_of(section)));
    }
    return found;
  }

  // By the section of a function's code. Older compilers keep the count in that section's flags,
  // and newer ones in an attribute: a format, a kind, and two bytes that are its value or its size.
  std::map<std::size_t, int> barriers() const {
    constexpr Elf64_Word of_attributes = SHT_LOPROC;
    constexpr std::uint8_t sized_format = 4;
    constexpr std::uint8_t barrier_count = 0x4c;
    std::map<std::size_t, int> counts;
    for (std::size_t index = 0; index < sections_.size(); ++index) {
      const Elf64_Shdr& section = sections_[index];
      if ((section.sh_flags & SHF_EXECINSTR) != 0)
        counts[index] += int(section.sh_flags >> 20 & 31);
      if (section.sh_type != of_attributes) continue;
      const Bytes bytes = content_of(section);
      for (std::size_t at = 0; at + 4 <= bytes.size(); at += 4) {
        if (bytes[at + 1] == barrier_count) counts[section.sh_info] += bytes[at + 2];
        if (bytes[at] == sized_format) at += bytes[at + 2] + 256 * bytes[at + 3];
      }
    }
    return counts;
  }

 private:
  Bytes content_of(const Elf64_Shdr& section) const {
    return part_of(cubin_, section.sh_offset, section.sh_size);
  }

  Bytes cubin_;
  std::vector<Elf64_Shdr> sections_;
  std::vector<Elf64_Sym> symbols_;
  Bytes names_;
};

// Such as cudaLaunchDevice and __cudaCDP2LaunchDeviceV2.
bool is_launch_call(std::string_view name) {
  return (name.starts_with("cuda") || name.starts_with("__cuda")) &&
         name.find("LaunchDevice") != std::string_view::npos;
}

}  // namespace

std::map<std::string, int> barrier_counts(Bytes cubin) {
  const Module module(cubin);
  std::map<std::size_t, int> by_section = module.barriers();
  std::map<std::string, int> counts;
  for (const Elf64_Sym& symbol : module.symbols()) {
    if (ELF64_ST_TYPE(symbol.st_info) != STT_FUNC) continue;
    counts[std::string(module.name_of(symbol))] = by_section[symbol.st_shndx];
  }
  return counts;
}

std::vector<std::string> parent_kernels(Bytes cubin) {
  const Module module(cubin);
  const std::vector<Elf64_Sym>& symbols = module.symbols();
  std::vector<std::size_t> callees;
  for (std::size_t index = 0; index < symbols.size(); ++index) {
    if (is_launch_call(module.name_of(symbols[index]))) callees.push_back(index);
  }
  if (callees.empty()) return {};

  std::multimap<std::size_t, std::size_t> symbols_in;
  for (std::size_t index = 0; index < symbols.size(); ++index) {
    symbols_in.emplace(symbols[index].st_shndx, index);
  }
  // From callee to caller. A table of function pointers, such as a vtable, counts as a caller.
  const auto references = module.references();
  std::set<std::size_t> launching_sections;
  while (!callees.empty()) {
    const auto [first, last] = references.equal_range(callees.back());
    callees.pop_back();
    for (const auto& [callee, section] : std::ranges::subrange(first, last)) {
      if (!launching_sections.insert(section).second) continue;
      const auto [begin, end] = symbols_in.equal_range(section);
      for (const auto& entry : std::ranges::subrange(begin, end)) callees.push_back(entry.second);
    }
  }

  std::vector<std::string> parents;
  for (const Elf64_Sym& symbol : symbols) {
    if (ELF64_ST_TYPE(symbol.st_info) == STT_FUNC && (symbol.st_other & kernel_flag) != 0 &&
        launching_sections.contains(symbol.st_shndx)) {
      parents.emplace_back(module.name_of(symbol));
    }
  }
  return parents;
}

}  // namespace counterbook::profiler::agent
