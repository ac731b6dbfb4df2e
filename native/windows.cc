#include "addon.h"

#include <X11/Xatom.h>
#include <X11/extensions/XRes.h>

#include <vector>

namespace argus {
namespace {

constexpr long kLongestProperty = 16384;

Napi::Value InternAtom(const Napi::CallbackInfo& info) {
  std::string name = info[0].As<Napi::String>();
  return Napi::Number::New(info.Env(), XInternAtom(Connection(info.Env()), name.c_str(), False));
}

// family(window): its parent, and its children from bottom to top.
Napi::Value Family(const Napi::CallbackInfo& info) {
  Window root, parent, *children = nullptr;
  unsigned count = 0;
  if (!XQueryTree(Connection(info.Env()), IdArg(info, 0), &root, &parent, &children, &count)) {
    return info.Env().Undefined();
  }
  auto list = Napi::Array::New(info.Env(), count);
  for (unsigned i = 0; i < count; i++) list[i] = static_cast<double>(children[i]);
  XFree(children);
  auto family = Napi::Object::New(info.Env());
  family["parent"] = static_cast<double>(parent);
  family["children"] = list;
  return family;
}

// shown(window): its screen rectangle, or undefined if it draws nothing there.
Napi::Value Shown(const Napi::CallbackInfo& info) {
  Display* display = Connection(info.Env());
  Window window = IdArg(info, 0), child;
  XWindowAttributes attributes;
  int x, y;
  if (!XGetWindowAttributes(display, window, &attributes) || attributes.map_state != IsViewable ||
      attributes.c_class != InputOutput ||
      !XTranslateCoordinates(display, window, attributes.root, 0, 0, &x, &y, &child)) {
    return info.Env().Undefined();
  }
  auto shown = Napi::Object::New(info.Env());
  shown["rect"] = RectObject(info.Env(), x, y, attributes.width, attributes.height);
  shown["unmanaged"] = attributes.override_redirect != 0;
  return shown;
}

// property(window, atom): bytes for an 8-bit property, numbers for a 32-bit one.
Napi::Value Property(const Napi::CallbackInfo& info) {
  Atom type;
  int format = 0;
  unsigned long count, rest;
  unsigned char* data = nullptr;
  Napi::Value result = info.Env().Undefined();
  if (XGetWindowProperty(Connection(info.Env()), IdArg(info, 0), IdArg(info, 1), 0, kLongestProperty,
                         False, AnyPropertyType, &type, &format, &count, &rest, &data) != Success) {
    return result;
  }
  if (format == 8) result = Napi::Buffer<unsigned char>::Copy(info.Env(), data, count);
  if (format == 32) {
    auto numbers = Napi::Array::New(info.Env(), count);
    // Xlib widens each 32-bit item to a long.
    for (uint32_t i = 0; i < count; i++) {
      numbers[i] = static_cast<uint32_t>(reinterpret_cast<long*>(data)[i]);
    }
    result = numbers;
  }
  XFree(data);
  return result;
}

void SetNumbers(const Napi::CallbackInfo& info) {
  auto numbers = info[2].As<Napi::Array>();
  std::vector<long> items;
  for (uint32_t i = 0; i < numbers.Length(); i++) items.push_back(numbers.Get(i).As<Napi::Number>().Uint32Value());
  XChangeProperty(Connection(info.Env()), IdArg(info, 0), IdArg(info, 1), XA_CARDINAL, 32, PropModeReplace,
                  reinterpret_cast<unsigned char*>(items.data()), static_cast<int>(items.size()));
}

// ownerPid(window): from the server's own record, which a client can neither omit nor get wrong.
Napi::Value OwnerPid(const Napi::CallbackInfo& info) {
  XResClientIdSpec spec{IdArg(info, 0), XRES_CLIENT_ID_PID_MASK};
  long count = 0;
  XResClientIdValue* ids = nullptr;
  if (XResQueryClientIds(Connection(info.Env()), 1, &spec, &count, &ids) != Success) {
    return info.Env().Undefined();
  }
  pid_t pid = count > 0 ? XResGetClientPid(&ids[0]) : -1;
  XResClientIdsDestroy(count, ids);
  return pid > 0 ? Napi::Number::New(info.Env(), pid) : info.Env().Undefined();
}

// topWindowAt(x, y): the child of the root that a click there would reach, or 0.
Napi::Value TopWindowAt(const Napi::CallbackInfo& info) {
  Display* display = Connection(info.Env());
  Window root = DefaultRootWindow(display), child = None;
  int x, y;
  XTranslateCoordinates(display, root, root, IntArg(info, 0), IntArg(info, 1), &x, &y, &child);
  return Napi::Number::New(info.Env(), child);
}

Napi::Value FocusWindow(const Napi::CallbackInfo& info) {
  Window window;
  int revert;
  XGetInputFocus(Connection(info.Env()), &window, &revert);
  return Napi::Number::New(info.Env(), window);
}

// sendMessage(to, about, type, data): a ClientMessage; `to` is the root for the window manager.
void SendMessage(const Napi::CallbackInfo& info) {
  Display* display = Connection(info.Env());
  Window to = IdArg(info, 0);
  auto data = info[3].As<Napi::Array>();
  XEvent event{};
  event.xclient.type = ClientMessage;
  event.xclient.window = IdArg(info, 1);
  event.xclient.message_type = IdArg(info, 2);
  event.xclient.format = 32;
  for (uint32_t i = 0; i < 5 && i < data.Length(); i++) {
    event.xclient.data.l[i] = data.Get(i).As<Napi::Number>().Uint32Value();
  }
  long mask = to == DefaultRootWindow(display) ? SubstructureRedirectMask | SubstructureNotifyMask : 0;
  XSendEvent(display, to, False, mask, &event);
  XFlush(display);
}

}  // namespace

void ExportWindows(Napi::Env env, Napi::Object exports) {
  exports["internAtom"] = Napi::Function::New(env, InternAtom);
  exports["family"] = Napi::Function::New(env, Family);
  exports["shown"] = Napi::Function::New(env, Shown);
  exports["property"] = Napi::Function::New(env, Property);
  exports["setNumbers"] = Napi::Function::New(env, SetNumbers);
  exports["ownerPid"] = Napi::Function::New(env, OwnerPid);
  exports["topWindowAt"] = Napi::Function::New(env, TopWindowAt);
  exports["focusWindow"] = Napi::Function::New(env, FocusWindow);
  exports["sendMessage"] = Napi::Function::New(env, SendMessage);
}

}  // namespace argus
