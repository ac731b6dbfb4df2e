#include "addon.h"

namespace argus {
namespace {

// It is never destroyed: an owner that answers late to a window that is gone gets an X error.
Window requestor = None;

// selectionOwner(selection): the window that owns it, or 0.
Napi::Value SelectionOwner(const Napi::CallbackInfo& info) {
  return Napi::Number::New(info.Env(), XGetSelectionOwner(Connection(info.Env()), IdArg(info, 0)));
}

// convertSelection(selection, target): asks the owner for that form. Returns the window on which the
// answer will appear, as a property named like the target.
Napi::Value ConvertSelection(const Napi::CallbackInfo& info) {
  Display* display = Connection(info.Env());
  if (requestor == None) requestor = XCreateSimpleWindow(display, DefaultRootWindow(display), 0, 0, 1, 1, 0, 0, 0);
  Atom target = IdArg(info, 1);
  XDeleteProperty(display, requestor, target);
  XConvertSelection(display, IdArg(info, 0), target, target, requestor, CurrentTime);
  XSync(display, False);
  return Napi::Number::New(info.Env(), requestor);
}

}  // namespace

void ExportSelection(Napi::Env env, Napi::Object exports) {
  exports["selectionOwner"] = Napi::Function::New(env, SelectionOwner);
  exports["convertSelection"] = Napi::Function::New(env, ConvertSelection);
}

}  // namespace argus
