#include "addon.h"

#include <X11/Xutil.h>
#include <X11/extensions/XShm.h>
#include <sys/ipc.h>
#include <sys/shm.h>

namespace argus {
namespace {

// Reads through a shared-memory segment that lives for one call, so an idle helper holds no frame.
class ScreenImage {
 public:
  ScreenImage(Display* display, int x, int y, int width, int height) : display_(display) {
    if (!ReadShared(x, y, width, height)) {
      Release();
      // A display on another host, or in another IPC namespace, cannot share memory.
      image_ = XGetImage(display, DefaultRootWindow(display), x, y, width, height, AllPlanes, ZPixmap);
    }
  }
  ScreenImage(const ScreenImage&) = delete;
  ScreenImage& operator=(const ScreenImage&) = delete;
  ~ScreenImage() { Release(); }

  const XImage* get() const { return image_; }

 private:
  bool ReadShared(int x, int y, int width, int height) {
    if (!XShmQueryExtension(display_)) return false;
    int screen = DefaultScreen(display_);
    image_ = XShmCreateImage(display_, DefaultVisual(display_, screen), DefaultDepth(display_, screen),
                             ZPixmap, nullptr, &segment_, width, height);
    if (!image_) return false;
    segment_.shmid = shmget(IPC_PRIVATE, static_cast<size_t>(image_->bytes_per_line) * height, 0600);
    if (segment_.shmid < 0) return false;
    void* address = shmat(segment_.shmid, nullptr, 0);
    // Marked at once, so the kernel frees it even after SIGKILL. Linux still lets the server attach.
    shmctl(segment_.shmid, IPC_RMID, nullptr);
    if (address == reinterpret_cast<void*>(-1)) return false;
    segment_.shmaddr = image_->data = static_cast<char*>(address);
    TakeError(display_);
    XShmAttach(display_, &segment_);
    attached_ = !TakeError(display_);
    return attached_ && XShmGetImage(display_, DefaultRootWindow(display_), image_, x, y, AllPlanes);
  }

  void Release() {
    if (attached_) XShmDetach(display_, &segment_);
    if (image_) XDestroyImage(image_);
    if (segment_.shmaddr) shmdt(segment_.shmaddr);
    XFlush(display_);
    attached_ = false;
    image_ = nullptr;
    segment_ = {};
  }

  Display* display_;
  XShmSegmentInfo segment_{};
  XImage* image_ = nullptr;
  bool attached_ = false;
};

// capture(x, y, width, height, into, offset, stride): writes rows of RGB bytes into the buffer.
// False if the server refuses or its pixels are not 8 bits a channel.
Napi::Value Capture(const Napi::CallbackInfo& info) {
  int width = IntArg(info, 2), height = IntArg(info, 3);
  auto into = info[4].As<Napi::Buffer<uint8_t>>();
  size_t offset = IdArg(info, 5), stride = IdArg(info, 6);
  if (width < 1 || height < 1 ||
      offset + stride * (height - 1) + static_cast<size_t>(width) * 3 > into.Length()) {
    throw Napi::RangeError::New(info.Env(), "The image is larger than the buffer.");
  }
  ScreenImage screen(Connection(info.Env()), IntArg(info, 0), IntArg(info, 1), width, height);
  const XImage* image = screen.get();
  if (!image || image->bits_per_pixel != 32 || image->red_mask != 0xff0000 || image->byte_order != LSBFirst) {
    return Napi::Boolean::New(info.Env(), false);
  }
  for (size_t row = 0; row < static_cast<size_t>(height); row++) {
    const char* from = image->data + row * image->bytes_per_line;
    uint8_t* to = into.Data() + offset + row * stride;
    for (int column = 0; column < width; column++, from += 4, to += 3) {
      to[0] = from[2];
      to[1] = from[1];
      to[2] = from[0];
    }
  }
  return Napi::Boolean::New(info.Env(), true);
}

}  // namespace

void ExportCapture(Napi::Env env, Napi::Object exports) {
  exports["capture"] = Napi::Function::New(env, Capture);
}

}  // namespace argus
