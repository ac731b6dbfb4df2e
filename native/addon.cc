#include "addon.h"

static Napi::Object Init(Napi::Env env, Napi::Object exports) {
  argus::ExportDisplay(env, exports);
  argus::ExportWindows(env, exports);
  argus::ExportEvents(env, exports);
  argus::ExportInput(env, exports);
  argus::ExportCapture(env, exports);
  argus::ExportSelection(env, exports);
  argus::ExportSocket(env, exports);
  return exports;
}

NODE_API_MODULE(argus_x11, Init)
