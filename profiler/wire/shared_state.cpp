#include "profiler/wire/shared_state.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>

namespace counterbook::profiler::wire {

namespace {

// Record locks, because a forked child does not inherit them. A process holds the second while it
// waits for the first, which tells the holder to make way.
constexpr off_t turn_byte = 0;
constexpr off_t waiting_byte = 1;

struct flock lock_of(off_t byte, short type) {
  return {.l_type = type, .l_whence = SEEK_SET, .l_start = byte, .l_len = 1};
}

void set_lock(const Descriptor& file, off_t byte, short type) {
  auto lock = lock_of(byte, type);
  checked(TEMP_FAILURE_RETRY(fcntl(file.get(), F_SETLKW, &lock)), "lock");
}

Descriptor opened(const std::string& path) {
  return Descriptor(checked(open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600), path));
}

}  // namespace

SharedState::SharedState(const std::string& path, const std::string& turns_path)
    : file_(opened(path)), turns_(opened(turns_path.empty() ? path : turns_path)) {
  // Allocated, so that a full disk is an error here and not a SIGBUS later.
  errno = posix_fallocate(file_.get(), 0, sizeof(Counts));
  checked(-errno, path);
  void* address = mmap(nullptr, sizeof(Counts), PROT_READ | PROT_WRITE, MAP_SHARED, file_.get(), 0);
  checked(address == MAP_FAILED ? -1 : 0, path);
  counts_ = static_cast<Counts*>(address);
}

SharedState::~SharedState() { munmap(counts_, sizeof(Counts)); }

void SharedState::take_turn() {
  set_lock(turns_, waiting_byte, F_WRLCK);
  set_lock(turns_, turn_byte, F_WRLCK);
  set_lock(turns_, waiting_byte, F_UNLCK);
}

bool SharedState::take_turn_within(std::chrono::milliseconds patience) {
  const auto deadline = std::chrono::steady_clock::now() + patience;
  const auto gets = [&](off_t byte) {
    auto lock = lock_of(byte, F_WRLCK);
    while (fcntl(turns_.get(), F_SETLK, &lock) != 0) {
      if (errno != EACCES && errno != EAGAIN) checked(-1, "lock");
      if (std::chrono::steady_clock::now() >= deadline) return false;
      poll(nullptr, 0, 5);
    }
    return true;
  };
  const bool has_turn = gets(waiting_byte) && gets(turn_byte);
  set_lock(turns_, waiting_byte, F_UNLCK);
  return has_turn;
}

bool SharedState::turn_is_wanted() const {
  auto lock = lock_of(waiting_byte, F_WRLCK);
  checked(fcntl(turns_.get(), F_GETLK, &lock), "lock");
  return lock.l_type != F_UNLCK;
}

void SharedState::end_turn() { set_lock(turns_, turn_byte, F_UNLCK); }

}  // namespace counterbook::profiler::wire
