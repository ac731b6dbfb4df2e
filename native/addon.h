// Thin X11 primitives for the Linux helper. Every decision lives in src/linux-helper/.
#pragma once

// napi.h goes first: Xlib defines macros such as None and Status.
#include <napi.h>

#include <X11/Xlib.h>

namespace argus {

// The open connection. Throws if `open` has not succeeded.
Display* Connection(Napi::Env env);

// Whether a request failed since the last call. Flushes and waits for the server.
bool TakeError(Display* display);

inline int IntArg(const Napi::CallbackInfo& info, size_t index) {
  return info[index].As<Napi::Number>().Int32Value();
}

inline unsigned long IdArg(const Napi::CallbackInfo& info, size_t index) {
  return info[index].As<Napi::Number>().Uint32Value();
}

inline Napi::Object RectObject(Napi::Env env, int x, int y, int width, int height) {
  auto rect = Napi::Object::New(env);
  rect["x"] = x;
  rect["y"] = y;
  rect["width"] = width;
  rect["height"] = height;
  return rect;
}

void ExportDisplay(Napi::Env env, Napi::Object exports);
void ExportWindows(Napi::Env env, Napi::Object exports);
void ExportEvents(Napi::Env env, Napi::Object exports);
void ExportInput(Napi::Env env, Napi::Object exports);
void ExportCapture(Napi::Env env, Napi::Object exports);
void ExportSelection(Napi::Env env, Napi::Object exports);
void ExportSocket(Napi::Env env, Napi::Object exports);

}  // namespace argus
