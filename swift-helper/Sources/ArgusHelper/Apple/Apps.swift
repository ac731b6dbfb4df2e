import AppKit
import Foundation

enum Apps {
  /// Front to back, then the apps that have only floating windows or none.
  static func list() throws -> [AppFacts] {
    try LoginSession.requireUsable()
    // The system's own floating windows are banners and overlays.
    let windows = ScreenWindow.all.filter { $0.isOrdinary || ($0.isContent && !ProcessFacts.isPartOfSystem($0.pid)) }
    let owners: [pid_t] = (windows.filter(\.isOrdinary) + windows).map(\.pid)
    // Under tmux the terminal is not an ancestor, but it is still the responsible process.
    let hosts = ProcessFacts.ownAncestors + [ProcessFacts.responsible].compactMap { $0 }
    let rank = { (app: AppFacts) in owners.firstIndex(of: app.pid) ?? Int.max }
    let apps = NSWorkspace.shared.runningApplications.compactMap { app -> AppFacts? in
      let pid = app.processIdentifier
      // Only a person may answer the system's alerts.
      guard app.activationPolicy != .prohibited || owners.contains(pid), !ProcessFacts.isService(pid),
        !Obstacles.ownsAlerts(pid), let ref = ProcessFacts(pid)?.ref
      else { return nil }
      let bundle = ref.bundle
      let path: String? = bundle?.path ?? (app.executableURL ?? app.bundleURL)?.path
      let id = app.bundleIdentifier ?? path ?? String(pid)
      let aliases = (bundle?.names ?? []) + [path].compactMap { $0 }
      return AppFacts(
        pid: pid, started: ref.started, id: id, name: app.localizedName ?? id, aliases: aliases,
        ancestor: hosts.contains(pid), hasWindow: owners.contains(pid),
        accessory: app.activationPolicy == .accessory ? true : nil, path: path.flatMap { isInstalled($0) ? nil : $0 })
    }
    return apps.sorted { rank($0) < rank($1) }
  }

  /// The processes that show a window, front to back.
  static func owners() -> [Owner] {
    var seen = Set<pid_t>()
    return ScreenWindow.all.filter { $0.isContent && seen.insert($0.pid).inserted }.compactMap { window -> Owner? in
      guard let ref = ProcessFacts(window.pid)?.ref else { return nil }
      return Owner(pid: ref.pid, started: ref.started, ancestors: ProcessFacts.ancestors(of: ref.pid))
    }
  }

  /// Without `force` this acts like Command-Q, so the app may ask to save. It does not wait for the exit.
  static func quit(_ given: Params.Quit) throws -> Nothing {
    let app = given.app
    if given.force, app.state == .exited { return Nothing() }
    if !given.force { try app.requireRunning() }
    let isSent: Bool
    if given.force, given.terminate == true {
      isSent = kill(app.pid, SIGTERM) == 0
    } else if given.force {
      // LaunchServices does not know every program.
      isSent = app.application?.forceTerminate() == true || kill(app.pid, SIGKILL) == 0
    } else {
      isSent = app.application?.terminate() == true
    }
    if isSent || app.state == .exited { return Nothing() }
    throw HelperError(.notActionable, "macOS did not pass on the request to quit.", "Quit it through its own menu.")
  }

  /// Anywhere else it may be one of several copies with the same id.
  private static func isInstalled(_ path: String) -> Bool {
    path.hasPrefix("/System/")
      || AppBundle.folders.contains(URL(fileURLWithPath: path).deletingLastPathComponent().path)
  }
}
