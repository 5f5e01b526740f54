#include "server/http/connection.hpp"

#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

namespace counterbook::http {

Connection::~Connection() { close(socket_); }

bool Connection::await_request() {
  timed_out_ = answered_ = false;
  bytes_read_ = 0;
  deadline_ = Clock::now() + idle_time_limit;
  if (!has_buffered() && fill() <= 0) return false;
  deadline_ = Clock::now() + request_time_limit;
  return true;
}

ssize_t Connection::read(char* data, std::size_t size) {
  if (!has_buffered()) {
    if (const ssize_t got = fill(); got <= 0) return got;
  }
  size = std::min(size, end_ - begin_);
  std::copy_n(buffer_.data() + begin_, size, data);
  begin_ += size;
  bytes_read_ += size;
  return static_cast<ssize_t>(size);
}

ssize_t Connection::write(const char* data, std::size_t size) {
  answered_ = true;
  for (std::size_t done = 0; done < size;) {
    const ssize_t sent = send(socket_, data + done, size - done, MSG_DONTWAIT | MSG_NOSIGNAL);
    if (sent >= 0) {
      done += static_cast<std::size_t>(sent);
    } else if (errno != EAGAIN || !wait_until(POLLOUT, Clock::now() + idle_time_limit)) {
      return -1;
    }
  }
  return static_cast<ssize_t>(size);
}

void Connection::linger(std::chrono::milliseconds longest) {
  shutdown(socket_, SHUT_WR);
  deadline_ = Clock::now() + longest;
  while (fill() > 0) continue;
}

bool Connection::client_left() const {
  pollfd watched{socket_, POLLRDHUP, 0};
  return poll(&watched, 1, 0) > 0;
}

bool Connection::wait_until(short event, Clock::time_point deadline) const {
  std::array<pollfd, 2> watched{{{socket_, event, 0}, {stop_fd_, POLLIN, 0}}};
  for (auto now = Clock::now(); now < deadline; now = Clock::now()) {
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - now);
    const int ready = poll(watched.data(), watched.size(), static_cast<int>(left.count()));
    if (ready > 0) return watched[1].revents == 0;
    if (ready < 0 && errno != EINTR) break;
  }
  return false;
}

ssize_t Connection::fill() {
  begin_ = end_ = 0;
  while (wait_until(POLLIN, deadline_)) {
    const ssize_t got = recv(socket_, buffer_.data(), buffer_.size(), MSG_DONTWAIT);
    if (got < 0 && errno == EAGAIN) continue;
    end_ = static_cast<std::size_t>(std::max<ssize_t>(got, 0));
    return got;
  }
  timed_out_ = Clock::now() >= deadline_;
  return -1;
}

}  // namespace counterbook::http
