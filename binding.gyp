{
  "targets": [
    {
      "target_name": "argus_x11",
      "sources": [
        "native/addon.cc",
        "native/capture.cc",
        "native/display.cc",
        "native/events.cc",
        "native/input.cc",
        "native/selection.cc",
        "native/socket.cc",
        "native/windows.cc"
      ],
      "include_dirs": ["<!(node -p \"require('node-addon-api').include_dir\")"],
      "defines": ["NAPI_VERSION=8", "NAPI_CPP_EXCEPTIONS"],
      "cflags_cc!": ["-fno-exceptions"],
      "cflags_cc": ["-std=c++17", "-Wall", "-Wextra"],
      "libraries": ["-lX11", "-lXext", "-lXtst", "-lXi", "-lXdamage", "-lXRes"]
    },
    {
      "target_name": "argus_sandbox",
      "type": "executable",
      "sources": ["native/sandbox.cc"],
      "cflags_cc!": ["-fno-exceptions"],
      "cflags_cc": ["-std=c++17", "-Wall", "-Wextra"]
    }
  ]
}
