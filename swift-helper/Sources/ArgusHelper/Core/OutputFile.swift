import Foundation

/// The file that an app appends its stdout or stderr to, so that it never waits for a reader.
struct OutputFile {
  private static let maxBytes = 1_000_000
  /// Requests run side by side, and a read must not fall into the middle of a rotation.
  private static let turn = Shared(())

  let path: String

  /// The newest bytes from `offset` on, at most `limit`. `end` counts all that was ever written.
  func read(from offset: Int, limit: Int = OutputFile.maxBytes) -> (bytes: Data, end: Int) {
    rotate()
    return Self.turn.use { _ -> (bytes: Data, end: Int) in
      guard let file = FileHandle(forReadingAtPath: path) else { return (Data(), 0) }
      defer { try? file.close() }
      let first: Int = base
      let size: Int = Self.size(of: file)
      let start: Int = max(offset, first + size - limit)
      var bytes = Data()
      if start < first, let old = FileManager.default.contents(atPath: "\(path).old") {
        bytes.append(old.suffix(first - start))
      }
      bytes.append(Self.bytes(of: file, from: max(0, start - first), to: size))
      return (bytes, first + size)
    }
  }

  /// Empties a file that has grown too large, and keeps its end beside it.
  func rotate() {
    Self.turn.use { _ -> Void in
      guard let file = FileHandle(forUpdatingAtPath: path) else { return }
      defer { try? file.close() }
      let size: Int = Self.size(of: file)
      guard size > Self.maxBytes else { return }
      let kept = Self.bytes(of: file, from: size - Self.maxBytes, to: size)
      let late = Self.bytes(of: file, from: size, to: Self.size(of: file))
      guard (try? file.truncate(atOffset: 0)) != nil else { return }
      try? (kept + late).write(to: URL(fileURLWithPath: "\(path).old"))
      try? Data(String(base + size + late.count).utf8).write(to: URL(fileURLWithPath: "\(path).base"))
    }
  }

  /// How many bytes came before the file's first.
  private var base: Int {
    (try? String(contentsOfFile: "\(path).base", encoding: .utf8)).flatMap { Int($0) } ?? 0
  }

  private static func size(of file: FileHandle) -> Int { Int((try? file.seekToEnd()) ?? 0) }

  private static func bytes(of file: FileHandle, from start: Int, to end: Int) -> Data {
    guard start < end, (try? file.seek(toOffset: UInt64(start))) != nil else { return Data() }
    return (try? file.read(upToCount: end - start)) ?? Data()
  }
}
