// argus_sandbox LAUNCH HOME SCRATCH PROGRAM [ARGS...]
//
// Runs a program whose changes to files all pass through this process, by seccomp's user notifications. Those in HOME
// are logged to LAUNCH/writes, and fail as LAUNCH/fault says. Those outside HOME and SCRATCH are denied and logged.
// It guards against accidents, and is no security boundary: a path can change between the check and its use.
#include <fcntl.h>
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <poll.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <climits>
#include <cstddef>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

namespace fs = std::filesystem;

namespace {

#if defined(__x86_64__)
constexpr unsigned kArch = AUDIT_ARCH_X86_64;
#elif defined(__aarch64__)
constexpr unsigned kArch = AUDIT_ARCH_AARCH64;
#else
constexpr unsigned kArch = 0;
#endif

constexpr int kNone = -1;
// Older headers lack it. It is the same on every architecture.
constexpr int kFchmodat2 = 452;
constexpr int kCannotRun = 126;
constexpr unsigned kWriteFlags = O_WRONLY | O_RDWR | O_CREAT | O_TRUNC;

enum class Kind { kData, kOpen, kCreate, kChange, kMove, kMetadata };

// Which arguments of a system call hold a descriptor and a path. With both, the path is relative to the descriptor.
struct Place {
  int fd = kNone, path = kNone;
};

struct Call {
  long number;
  Kind kind;
  Place place, source = {};
  int flags = kNone;
};

const std::vector<Call> kCalls = {
    {SYS_write, Kind::kData, {0}},
    {SYS_pwrite64, Kind::kData, {0}},
    {SYS_writev, Kind::kData, {0}},
    {SYS_pwritev, Kind::kData, {0}},
    {SYS_pwritev2, Kind::kData, {0}},
    {SYS_sendfile, Kind::kData, {0}},
    {SYS_fallocate, Kind::kData, {0}},
    {SYS_copy_file_range, Kind::kData, {2}},
    {SYS_splice, Kind::kData, {2}},
    {SYS_ftruncate, Kind::kChange, {0}},
    {SYS_truncate, Kind::kChange, {kNone, 0}},
    {SYS_openat, Kind::kOpen, {0, 1}, {}, 2},
    {SYS_mkdirat, Kind::kCreate, {0, 1}},
    {SYS_mknodat, Kind::kCreate, {0, 1}},
    {SYS_symlinkat, Kind::kCreate, {1, 2}},
    {SYS_fchmodat, Kind::kMetadata, {0, 1}},
    {SYS_fchownat, Kind::kMetadata, {0, 1}},
    {SYS_utimensat, Kind::kMetadata, {0, 1}},
    {SYS_fchmod, Kind::kMetadata, {0}},
    {SYS_fchown, Kind::kMetadata, {0}},
    {SYS_fsetxattr, Kind::kMetadata, {0}},
    {SYS_fremovexattr, Kind::kMetadata, {0}},
    {SYS_setxattr, Kind::kMetadata, {kNone, 0}},
    {SYS_lsetxattr, Kind::kMetadata, {kNone, 0}},
    {SYS_removexattr, Kind::kMetadata, {kNone, 0}},
    {SYS_lremovexattr, Kind::kMetadata, {kNone, 0}},
    {SYS_unlinkat, Kind::kMove, {0, 1}},
    {SYS_linkat, Kind::kMove, {2, 3}, {0, 1}},
    {SYS_renameat, Kind::kMove, {2, 3}, {0, 1}},
    {SYS_renameat2, Kind::kMove, {2, 3}, {0, 1}},
#ifdef SYS_open
    {SYS_open, Kind::kOpen, {kNone, 0}, {}, 1},
    {SYS_creat, Kind::kOpen, {kNone, 0}},
    {SYS_mkdir, Kind::kCreate, {kNone, 0}},
    {SYS_mknod, Kind::kCreate, {kNone, 0}},
    {SYS_symlink, Kind::kCreate, {kNone, 1}},
    {SYS_chmod, Kind::kMetadata, {kNone, 0}},
    {SYS_chown, Kind::kMetadata, {kNone, 0}},
    {SYS_lchown, Kind::kMetadata, {kNone, 0}},
    {SYS_utime, Kind::kMetadata, {kNone, 0}},
    {SYS_utimes, Kind::kMetadata, {kNone, 0}},
    {SYS_unlink, Kind::kMove, {kNone, 0}},
    {SYS_rmdir, Kind::kMove, {kNone, 0}},
    {SYS_link, Kind::kMove, {kNone, 1}, {kNone, 0}},
    {SYS_rename, Kind::kMove, {kNone, 1}, {kNone, 0}},
#endif
};

[[noreturn]] void fail(const char* what) {
  fprintf(stderr, "The sandbox could not start, which needs Linux 5.5 or later: %s: %s\n", what, strerror(errno));
  _exit(kCannotRun);
}

int installFilter() {
  const auto load = [](size_t offset) { return sock_filter BPF_STMT(BPF_LD | BPF_W | BPF_ABS, unsigned(offset)); };
  const auto answer = [](unsigned action) { return sock_filter BPF_STMT(BPF_RET | BPF_K, action); };
  const auto skipUnless = [](long value, unsigned char count) {
    return sock_filter BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, unsigned(value), 0, count);
  };
  const auto argument = [&](int index) { return load(offsetof(seccomp_data, args) + 8 * index); };
  const sock_filter allow = answer(SECCOMP_RET_ALLOW), notify = answer(SECCOMP_RET_USER_NOTIF);
  const sock_filter missing = answer(SECCOMP_RET_ERRNO | ENOSYS);
  std::vector<sock_filter> code = {load(offsetof(seccomp_data, arch)), BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, kArch, 1, 0),
                                   missing, load(offsetof(seccomp_data, nr))};
  const auto add = [&](std::vector<sock_filter> more) { code.insert(code.end(), more.begin(), more.end()); };
  for (const Call& call : kCalls) {
    if (call.flags == kNone) add({skipUnless(call.number, 1), notify});
    else
      add({skipUnless(call.number, 4), argument(call.flags), BPF_JUMP(BPF_JMP | BPF_JSET | BPF_K, kWriteFlags, 0, 1),
           notify, allow});
  }
  // These would go unseen, and programs fall back on the calls above.
  for (const long number : {SYS_openat2, SYS_io_uring_setup, kFchmodat2}) add({skipUnless(number, 1), missing});
  // The paths of a process that is not dumpable cannot be read.
  add({skipUnless(SYS_prctl, 3), argument(0), skipUnless(PR_SET_DUMPABLE, 1), answer(SECCOMP_RET_ERRNO), allow});
  sock_fprog program = {static_cast<unsigned short>(code.size()), code.data()};
  if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0) fail("prctl");
  const long listener = syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_NEW_LISTENER, &program);
  if (listener < 0) fail("seccomp");
  return static_cast<int>(listener);
}

// Sends `fd` over the socket, or without one, receives a descriptor.
int transfer(int socket, int fd = kNone) {
  char byte = 0;
  alignas(cmsghdr) char control[CMSG_SPACE(sizeof fd)] = {};
  iovec data = {&byte, 1};
  msghdr message = {nullptr, 0, &data, 1, control, sizeof control, 0};
  cmsghdr* header = CMSG_FIRSTHDR(&message);
  *header = {};
  header->cmsg_len = CMSG_LEN(sizeof fd);
  header->cmsg_level = SOL_SOCKET;
  header->cmsg_type = SCM_RIGHTS;
  memcpy(CMSG_DATA(header), &fd, sizeof fd);
  if ((fd == kNone ? recvmsg(socket, &message, 0) : sendmsg(socket, &message, 0)) != 1) _exit(kCannotRun);
  memcpy(&fd, CMSG_DATA(header), sizeof fd);
  return fd;
}

bool isUnder(const fs::path& folder, const fs::path& path) {
  return (path.string() + '/').rfind(folder.string() + '/', 0) == 0;
}

// Empty if it cannot be read. Moves and removals act on a link itself, and other calls on what it leads to.
fs::path pathOf(const seccomp_notif& request, Place place, bool followsLink) {
  const std::string process = "/proc/" + std::to_string(request.pid);
  const int fd = place.fd == kNone ? AT_FDCWD : static_cast<int>(request.data.args[place.fd]);
  const fs::path base = process + (fd == AT_FDCWD ? "/cwd" : "/fd/" + std::to_string(fd));
  std::error_code error;
  if (place.path == kNone || request.data.args[place.path] == 0) return fs::read_symlink(base, error);
  char text[PATH_MAX + 1] = {};
  iovec local = {text, PATH_MAX}, remote = {reinterpret_cast<void*>(request.data.args[place.path]), PATH_MAX};
  if (process_vm_readv(request.pid, &local, 1, &remote, 1, 0) <= 0) return {};
  std::string given = text;
  while (given.size() > 1 && given.back() == '/') given.pop_back();
  if (given.empty()) return fs::read_symlink(base, error);
  if (given == "/dev/stdout" || given == "/dev/stderr") return "/dev/null";
  if (isUnder("/dev/fd", given)) given.replace(0, strlen("/dev"), process);
  if (isUnder("/proc/self", given)) given.replace(0, strlen("/proc/self"), process);
  fs::path path = base / given;
  for (int links = 0; (followsLink || path.parent_path() == process + "/fd") && links < 40; links++) {
    const fs::path target = fs::read_symlink(path, error);
    if (error) break;
    if (path.parent_path() == process + "/fd" && target.is_relative()) return target;
    path = path.parent_path() / target;
  }
  const fs::path folder = fs::weakly_canonical(path.parent_path(), error);
  return error ? fs::path() : (folder / path.filename()).lexically_normal();
}

struct Sandbox {
  fs::path launch, home, scratch;
  std::string last;

  void log(char kind, const fs::path& path) {
    const std::string entry = kind + path.string() + '\0';
    // The reader takes the file away, and then has to be told again.
    if (entry == last && access((launch / "writes").c_str(), F_OK) == 0) return;
    std::ofstream(launch / "writes", std::ios::app) << entry;
    last = entry;
  }

  bool isAllowed(const fs::path& path) const {
    // Pipes and sockets have no absolute path.
    if (path.is_relative()) return !path.empty();
    if (path.string().rfind("/memfd:", 0) == 0) return true;
    return isUnder(home, path) || isUnder(scratch, path) || isUnder("/dev", path) || isUnder("/proc", path);
  }

  // The error that the call gets, or 0 to let it through.
  int decide(const seccomp_notif& request, const Call& call) {
    const fs::path path = pathOf(request, call.place, call.kind != Kind::kCreate && call.kind != Kind::kMove);
    const bool isDescriptor = call.place.path == kNone;
    // Data goes only to what was opened for writing, which was checked then.
    if (isDescriptor && call.kind != Kind::kMetadata && !isUnder(home, path)) return 0;
    std::error_code error;
    const bool exists = fs::exists(fs::symlink_status(path, error));
    const bool hasSource = call.source.path != kNone;
    const bool creates = call.kind == Kind::kCreate || hasSource ||
                         (call.kind == Kind::kOpen && (call.flags == kNone || request.data.args[call.flags] & O_CREAT));
    // These change nothing, and programs use them to find out what exists.
    if (call.kind == Kind::kCreate && exists) return EEXIST;
    if (!isDescriptor && !path.empty() && !creates && !exists && !isAllowed(path)) return ENOENT;
    for (const fs::path& one : {path, hasSource ? pathOf(request, call.source, false) : path}) {
      if (isAllowed(one)) continue;
      log('o', one);
      return EROFS;
    }
    if (!isUnder(home, path)) return 0;

    std::string fault, folder;
    std::ifstream file(launch / "fault");
    std::getline(std::getline(file, fault), folder, '\0');
    const bool isHit = folder.empty() || path.parent_path() == fs::path(folder);
    const bool isData = call.kind == Kind::kData;
    if (isHit && (fault == "read_only" || (isData && (fault == "disk_full" || fault == "kill")))) {
      log('f', path);
      if (fault == "kill") kill(request.pid, SIGKILL);
      return fault == "read_only" ? EROFS : ENOSPC;
    }
    if (isData || call.kind == Kind::kMove) log('w', path);
    return 0;
  }

  void answer(int listener) {
    seccomp_notif request = {};
    if (ioctl(listener, SECCOMP_IOCTL_NOTIF_RECV, &request) != 0) return;
    seccomp_notif_resp response = {request.id, 0, 0, 0};
    for (const Call& call : kCalls)
      if (call.number == request.data.nr) response.error = -decide(request, call);
    if (response.error == 0) response.flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE;
    ioctl(listener, SECCOMP_IOCTL_NOTIF_SEND, &response);
  }
};

}  // namespace

int main(int count, char** args) {
  if (count < 5) return kCannotRun;
  Sandbox sandbox = {fs::canonical(args[1]), fs::canonical(args[2]), fs::canonical(args[3]), ""};
  int sockets[2];
  sigset_t children, before;
  sigemptyset(&children);
  sigaddset(&children, SIGCHLD);
  sigprocmask(SIG_BLOCK, &children, &before);
  // Only an ancestor may read a process's memory, so this one adopts what a launcher leaves behind.
  if (prctl(PR_SET_CHILD_SUBREAPER, 1) != 0 || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) != 0)
    fail("socketpair");
  const pid_t app = fork();
  if (app == 0) {
    sigprocmask(SIG_SETMASK, &before, nullptr);
    close(transfer(sockets[1], installFilter()));
    execv(args[4], args + 4);
    fail(args[4]);
  }
  close(sockets[1]);
  pollfd sources[] = {{transfer(sockets[0]), POLLIN, 0}, {signalfd(-1, &children, SFD_NONBLOCK), POLLIN, 0}};
  for (int code = kCannotRun;;) {
    poll(sources, 2, -1);
    if (sources[0].revents & POLLIN) sandbox.answer(sources[0].fd);
    else if (sources[0].revents) sources[0].fd = kNone;
    signalfd_siginfo info;
    if (!sources[1].revents || read(sources[1].fd, &info, sizeof info) <= 0) continue;
    for (int status; const pid_t ended = waitpid(-1, &status, WNOHANG);) {
      if (ended < 0) return code;
      if (ended != app) continue;
      code = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
      // As a launch's shell would, which has to wait for this process.
      std::ofstream(sandbox.launch / "status") << code << '\n';
    }
  }
}
