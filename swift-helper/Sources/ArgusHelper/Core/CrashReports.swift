import Foundation

/// For an app whose exit no helper observed. A crash leaves a report, though that can take ten seconds or more.
enum CrashReports {
  private struct Report: Decodable {
    struct Exception: Decodable { let signal: String? }
    let pid: Int32
    let exception: Exception?
  }

  static func signal(of pid: Int32, since: Date, in folder: String = "\(home)/Library/Logs/DiagnosticReports")
    -> String?
  {
    let files = FileManager.default
    for name in (try? files.contentsOfDirectory(atPath: folder)) ?? [] where name.hasSuffix(".ips") {
      let path = "\(folder)/\(name)"
      guard let written = (try? files.attributesOfItem(atPath: path))?[.modificationDate] as? Date, written >= since,
        // A one-line JSON summary, then the report.
        let data = files.contents(atPath: path), let lineEnd = data.firstIndex(of: 10),
        let report = try? JSONDecoder().decode(Report.self, from: Data(data[lineEnd...])), report.pid == pid
      else { continue }
      return report.exception?.signal
    }
    return nil
  }
}
