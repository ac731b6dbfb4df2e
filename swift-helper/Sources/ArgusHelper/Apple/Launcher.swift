import AppKit
import Foundation

enum Launcher {
  /// How long the system gets to write a crash report before an exit counts as unexplained.
  private static let crashReportTimeout = 3.0

  static func launch(_ given: Params.Launch, _ request: Request) throws -> [String: String] {
    try LoginSession.requireUsable()
    if let bundle = try bundle(for: given.target) {
      return ["launch": try open(bundle, given.args, request).path, "id": bundle.identifier ?? bundle.path]
    }
    guard let program = Tool(given.target, in: []) else {
      throw HelperError(
        .appNotFound, "\"\(given.target)\" is not an app's name, a bundle id, the path of an app or a command.",
        "Check the name, or give its full path. Arguments go in `args`.")
    }
    let folder = try LaunchFolder()
    try folder.supervise(program.path, given.args)
    return ["launch": folder.path, "id": program.path]
  }

  static func status(of folder: LaunchFolder) -> LaunchStatus {
    var status = LaunchStatus(exit: folder.exit, stderr: folder.stderrTail)
    guard status.exit == nil, let pid = folder.read("pid").flatMap({ pid_t($0) }) else { return status }
    // Only an app bundle's launch records a start. A program's supervisor will write its status.
    guard let started = folder.read("started"), ProcessRef(pid: pid, started: started).state == .exited else {
      status.pids = [pid]
      return status
    }
    let goneSince = folder.read("gone").flatMap { Double($0) } ?? now
    folder.write("gone", String(goneSince))
    let signal = CrashReports.signal(
      of: pid, since: Date(timeIntervalSince1970: (Double(started) ?? 0).rounded(.down) - 1))
    if signal != nil || now - goneSince > crashReportTimeout { status.exit = LaunchStatus.Exit(signal: signal) }
    return status
  }

  private static func bundle(for target: String) throws -> AppBundle? {
    if target.contains("/") { return AppBundle(path: URL(fileURLWithPath: target).standardizedFileURL.path) }
    if let url = NSWorkspace.shared.urlForApplication(withBundleIdentifier: target) { return AppBundle(path: url.path) }
    return try AppBundle.find(named: target)
  }

  /// Through `open`, because NSWorkspace cannot redirect an app's output.
  private static func open(_ bundle: AppBundle, _ args: [String], _ request: Request) throws -> LaunchFolder {
    let instances = { () -> [ProcessRef] in
      NSWorkspace.shared.runningApplications
        .filter {
          bundle.identifier == nil ? $0.bundleURL?.path == bundle.path : $0.bundleIdentifier == bundle.identifier
        }
        .compactMap { ProcessFacts($0.processIdentifier)?.ref }
    }
    let before = instances()
    let folder = try LaunchFolder()
    // A sandboxed app can read a document only if it is passed as one.
    let areDocuments = args.allSatisfy {
      !$0.hasPrefix("-") && ($0.contains("://") || FileManager.default.fileExists(atPath: $0))
    }
    let passed: [String] = areDocuments ? args : ["--args"] + args
    var arguments: [String] = ["-a", bundle.path]
    for name in ["stdout", "stderr"] { arguments += ["--\(name)", "\(folder.path)/\(name)"] }
    for (name, value) in LaunchFolder.unbuffered { arguments += ["--env", "\(name)=\(value)"] }
    arguments += passed
    let outcome = try Tool.system("open").run(arguments, limit: 50, request)
    guard outcome.status == 0 else {
      throw HelperError(
        .appExited, "macOS could not open \(bundle.path): \(outcome.stderr)",
        "Open it once by hand, to see what the system says.")
    }
    let fresh = { instances().first { !before.contains($0) } }
    _ = try request.wait(upTo: before.isEmpty ? 5 : 0.5) { fresh() != nil }
    if let app = fresh() {
      folder.write("started", app.started)
      folder.write("pid", String(app.pid))
      app.onExit { folder.noteExit(waitStatus: $0) }
    } else if before.isEmpty {
      throw HelperError(
        .appExited, "It ended before it could be seen. Its stderr ends: \(folder.stderrTail.debugDescription)",
        "Check its arguments, or record a bug if it should have started.")
    } else {
      // An instance that was already running opened the documents.
      folder.write("status", "0")
    }
    return folder
  }
}
