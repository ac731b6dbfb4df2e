import AppKit
import Foundation

enum Apps {
  /// Front to back, then the apps that show no window.
  static func list() throws -> [AppFacts] {
    try LoginSession.requireUsable()
    let owners = ScreenWindow.all.filter(\.isOrdinary).map(\.pid)
    // Under tmux the terminal is not an ancestor, but it is still the responsible process.
    let hosts = ProcessFacts.ownAncestors + [ProcessFacts.responsible].compactMap { $0 }
    let rank = { (app: AppFacts) in owners.firstIndex(of: app.pid) ?? Int.max }
    let apps = NSWorkspace.shared.runningApplications.compactMap { app -> AppFacts? in
      let pid = app.processIdentifier
      guard app.activationPolicy == .regular || owners.contains(pid), !ScreenWindow.isPanelService(pid),
        let ref = ProcessFacts(pid)?.ref
      else { return nil }
      let path = (app.bundleURL ?? app.executableURL)?.path
      let id = app.bundleIdentifier ?? path ?? String(pid)
      let aliases = (ref.bundle?.names ?? []) + [path].compactMap { $0 }
      return AppFacts(
        pid: pid, started: ref.started, id: id, name: app.localizedName ?? id, aliases: aliases,
        ancestor: hosts.contains(pid), hasWindow: owners.contains(pid))
    }
    return apps.sorted { rank($0) < rank($1) }
  }

  /// Without `force` this acts like Command-Q, so the app may ask to save. It does not wait for the exit.
  static func quit(_ given: Params.Quit) throws -> Nothing {
    if given.force, given.app.state == .exited { return Nothing() }
    if !given.force { try given.app.requireRunning() }
    let app = given.app.application
    if (given.force ? app?.forceTerminate() : app?.terminate()) == true || given.app.state == .exited {
      return Nothing()
    }
    throw HelperError(.notActionable, "macOS did not pass on the request to quit.", "Quit it through its own menu.")
  }
}
