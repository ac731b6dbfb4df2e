import ApplicationServices
import CoreGraphics
import Foundation

@main
enum ArgusHelper {
  /// One statement each, with its types stated: a literal would be a single expression for the compiler to solve.
  private static var handlers: [String: Handler] {
    var all: [String: Handler] = [:]
    all["hello"] = Handler.reading { (given: Params.Hello, _) throws -> Hello in
      let agreed = min(max(given.protocol, given.newest ?? 0), protocolVersions.upperBound)
      if protocolVersions.contains(given.protocol) { return Hello(protocol: agreed) }
      throw HelperError(
        .unsupported, "This helper speaks protocols up to \(protocolVersions.upperBound), not \(given.protocol).",
        "Use a helper and a server from the same release of Argus.")
    }
    all["check"] = Handler.reading { (given: Params.Check, request) -> [String: [Check]] in
      ["checks": runChecks(given, request)]
    }
    all["apps"] = Handler.reading { (_: Nothing, _) throws -> [String: [AppFacts]] in try ["apps": Apps.list()] }
    all["owners"] = Handler.reading { (_: Nothing, _) -> [String: [Owner]] in ["owners": Apps.owners()] }
    all["version"] = Handler.reading { (given: Params.App, _) -> Version in
      Version(version: given.app.bundle?.version, stale: given.app.isStale ? true : nil)
    }
    all["process"] = Handler.reading { (given: Params.App, _) -> [String: String] in
      ["state": given.app.state.rawValue]
    }
    all["launch"] = Handler.acting(Launcher.launch)
    all["launched"] = Handler.reading(Launches.status)
    all["output"] = Handler.reading(Launches.output)
    all["quit"] = Handler.acting { (given: Params.Quit, _) throws -> Nothing in try Apps.quit(given) }
    all["front"] = Handler.reading { (given: Params.App, _) throws -> Front in try Focus.front(given.app) }
    all["activate"] = Handler.acting(Focus.activate)
    all["resize"] = Handler.acting(resize)
    all["tree"] = Handler.reading(readTree)
    all["rows"] = Handler.reading(readRows)
    all["dump"] = Handler.reading(dumpTree)
    all["element_at"] = Handler.reading { (given: Params.At, _) -> [String: [String]] in
      ["handles": Element.lineage(at: given.at).compactMap(Handles.known)]
    }
    all["perform"] = Handler.acting(perform)
    all["click"] = Handler.acting(Input.click)
    all["move"] = Handler.acting(Input.move)
    all["drag"] = Handler.acting(Input.drag)
    all["scroll"] = Handler.acting(Input.scroll)
    all["keys"] = Handler.acting(Input.keys)
    all["type"] = Handler.acting(Input.text)
    all["clipboard"] = Handler.reading(readClipboard)
    all["release"] = Handler.acting { (_: Nothing, _) -> Nothing in Events.releaseEverything() }
    all["settle"] = Handler.reading(settle)
    all["capture"] = Handler.reading(Capture.screenshot)
    all["recognize"] = Handler.reading { (given: Params.Recognize, request) throws -> [String: [TextLine]] in
      try ["lines": recognizeText(given, request)]
    }
    return all
  }

  static func main() {
    // Apple's frameworks print warnings to stdout, so responses use a separate descriptor.
    let answers = FileHandle(fileDescriptor: dup(STDOUT_FILENO), closeOnDealloc: false)
    _ = fcntl(answers.fileDescriptor, F_SETFD, FD_CLOEXEC)
    _ = dup2(STDERR_FILENO, STDOUT_FILENO)
    // Signals are caught and not ignored, because a program that is launched would go on ignoring them.
    signal(SIGPIPE) { _ in }
    // Connects to the window server. Without that, ScreenCaptureKit aborts a command-line tool.
    if LoginSession.exists { _ = CGMainDisplayID() }
    // On the system-wide element this sets the timeout of every call.
    _ = AXUIElementSetMessagingTimeout(Element.systemWide.raw, 1)

    let server = PipeServer(handlers: handlers) { try? answers.write(contentsOf: $0) }
    let shutDown: () -> Void = {
      server.drain()
      ChromiumTrees.restore()
      LaunchFolder.removeAll()
      // `exit` can wait for the lock on stdin, which the reading thread holds.
      _exit(0)
    }
    Thread.detachNewThread {
      while let line = readLine() { server.receive(line) }
      shutDown()
    }
    let sources = [SIGTERM, SIGINT, SIGHUP].map { number -> DispatchSourceSignal in
      signal(number) { _ in }
      let source = DispatchSource.makeSignalSource(signal: number, queue: .global())
      source.setEventHandler { shutDown() }
      source.resume()
      return source
    }
    // NSWorkspace's data goes stale unless the main run loop runs, and a loop with no sources exits.
    RunLoop.main.add(Timer(timeInterval: 2, repeats: true) { _ in LaunchFolder.rotateOutputs() }, forMode: .default)
    withExtendedLifetime(sources) { RunLoop.main.run() }
  }
}
