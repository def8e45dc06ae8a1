#include <ulpzero/cli/process.hpp>

#include <poll.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cmath>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <sstream>
#include <system_error>
#include <vector>

namespace ulpzero::cli {
namespace {

constexpr int tick_ms = 100;

volatile std::sig_atomic_t deferred = 0;

/// A reply starts with one of these.
enum Reply : char { answer = '=', refusal = '?', failure = '!' };

/// Returns 0 in the child, which gets `signal` if its parent dies.
pid_t start_child(int signal) {
  std::fflush(nullptr);
  const pid_t parent = getpid();
  const pid_t child = fork();
  if (child < 0) throw std::system_error(errno, std::generic_category(), "cannot start a process");
  if (child == 0 && (prctl(PR_SET_PDEATHSIG, signal) != 0 || getppid() != parent)) _exit(1);
  return child;
}

/// A peer that has gone shows in the next `receive`.
void send_message(int socket, const std::string& text) {
  for (std::size_t sent = 0; sent <= text.size();) {
    const ssize_t count = send(socket, text.c_str() + sent, text.size() + 1 - sent, MSG_NOSIGNAL);
    if (count < 0) return;
    sent += static_cast<std::size_t>(count);
  }
}

std::optional<std::string> receive(int socket) {
  std::string text;
  while (!text.ends_with('\0')) {
    std::array<char, 4096> piece{};
    const ssize_t count = read(socket, piece.data(), piece.size());
    if (count <= 0) return {};
    text.append(piece.data(), static_cast<std::size_t>(count));
  }
  text.pop_back();
  return text;
}

std::string reply_to(const std::string& request, const Worker::Serve& serve) {
  try {
    return char{answer} + serve(request);
  } catch (const std::invalid_argument& error) {
    return char{refusal} + std::string(error.what());
  } catch (const std::exception& error) {
    return char{failure} + std::string(error.what());
  }
}

/// Nothing may unwind into the parent's frames.
[[noreturn]] void serve_until_closed(int socket, Worker::Serve serve) noexcept {
  while (const auto request = receive(socket)) send_message(socket, reply_to(*request, serve));
  serve = nullptr;
  std::exit(0);
}

std::string describe_end(std::optional<int> status) {
  if (!status) return "the process stopped answering";
  if (WIFEXITED(*status))
    return "the process ended with status " + std::to_string(WEXITSTATUS(*status));
  return "the process crashed: " + std::string(strsignal(WTERMSIG(*status)));
}

}  // namespace

void defer_interruptions() {
  // A parent may have left this ignored, and children's statuses would then be lost.
  std::signal(SIGCHLD, SIG_DFL);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGPIPE}) {
    struct sigaction action{};
    sigaction(signal, nullptr, &action);
    if (action.sa_handler == SIG_IGN) continue;  // As under nohup.
    action.sa_handler = [](int number) { deferred = number; };
    action.sa_flags = SA_RESTART;
    sigaction(signal, &action, nullptr);
  }
}

void check_interruption() {
  if (deferred != 0) throw Interrupted();
}

void end_by_interruption() {
  const int signal = deferred;
  std::fflush(nullptr);
  std::signal(signal, SIG_DFL);
  std::raise(signal);
  _exit(128 + signal);  // A container's first process ignores its own signals.
}

Worker::Worker(Serve serve) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    throw std::system_error(errno, std::generic_category(), "cannot start a process");
  child_ = start_child(SIGKILL);
  close(ends[child_ == 0 ? 0 : 1]);
  if (child_ == 0) serve_until_closed(ends[1], std::move(serve));
  socket_ = ends[0];
}

Worker::~Worker() {
  close(socket_);
  if (child_ == 0) return;
  kill(child_, SIGKILL);
  reap();
}

/// Gives up after 10 s: a process that is stuck in a driver may never end.
std::optional<int> Worker::reap() {
  for (int waited_ms = 0; waited_ms < 10'000; waited_ms += 2) {
    if (int status = 0; waitpid(child_, &status, WNOHANG) != 0) {
      child_ = 0;
      return status;
    }
    poll(nullptr, 0, 2);
  }
  return {};
}

std::optional<std::string> Worker::await(double timeout, const std::function<void()>& meanwhile) {
  // Counting ticks leaves out the time for which a job is suspended.
  for (double left_ms = timeout > 0 ? 1000 * timeout : HUGE_VAL; left_ms > 0; left_ms -= tick_ms) {
    pollfd wanted{.fd = socket_, .events = POLLIN, .revents = 0};
    const int ready =
        poll(&wanted, 1, static_cast<int>(std::ceil(std::min<double>(left_ms, tick_ms))));
    check_interruption();
    if (ready > 0) return receive(socket_);
    meanwhile();
  }
  std::ostringstream text;
  text << "timed out after " << timeout << " s";
  throw Lost(text.str());
}

std::string Worker::ask(const std::string& request, double timeout,
                        const std::function<void()>& meanwhile) {
  send_message(socket_, request);
  const std::optional<std::string> reply = await(timeout, meanwhile);
  if (!reply) throw Lost(describe_end(reap()));
  std::string text = reply->substr(1);
  if (reply->front() == refusal) throw std::invalid_argument(text);
  if (reply->front() == failure) throw std::runtime_error(text);
  return text;
}

void Worker::finish(double timeout) {
  shutdown(socket_, SHUT_WR);
  await(timeout, [] {});
  if (const std::optional<int> status = reap(); status != 0) throw Lost(describe_end(status));
}

int run_side_by_side(int count, const std::function<int(int)>& job) {
  std::vector<pid_t> children;
  for (int number = 0; number < count; ++number) {
    if (children.emplace_back(start_child(SIGTERM)) != 0) continue;
    std::exit(job(number));
  }
  int worst = 0;
  while (!children.empty()) {
    poll(nullptr, 0, tick_ms / 10);
    std::erase_if(children, [&](pid_t child) {
      if (deferred != 0) kill(child, deferred);
      int status = 0;
      if (waitpid(child, &status, WNOHANG) == 0) return false;
      worst = std::max(worst, WIFEXITED(status) ? WEXITSTATUS(status) : 1);
      return true;
    });
  }
  check_interruption();
  return worst;
}

}  // namespace ulpzero::cli
