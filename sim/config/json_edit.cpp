#include "sim/config/json_edit.h"

#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstring>

namespace aivsim::config {
namespace {

size_t begin_of(const JsonValue& value) { return value.spelling().data() - value.document().data(); }
size_t end_of(const JsonValue& value) { return begin_of(value) + value.spelling().size(); }

// The new member gets a line of its own if the closing brace has one.
void add_member(std::string& document, const JsonValue& object, const std::string& member) {
  const size_t brace = end_of(object) - 1;
  const size_t content_end = document.find_last_not_of(" \t\r\n", brace - 1) + 1;
  const size_t line_end = document.find_first_of("\r\n", content_end);
  const bool is_first = object.members().empty();
  if (line_end < brace) {
    const size_t line = document.find_last_of("\r\n", is_first ? brace : begin_of(object.members().back().value)) + 1;
    const std::string indent = document.substr(line, document.find_first_not_of(" \t", line) - line);
    document.insert(line_end, (document.compare(line_end, 2, "\r\n") == 0 ? "\r\n" : "\n") + indent + member);
  } else {
    document.insert(content_end, (is_first ? "" : " ") + member);
  }
  if (!is_first) document.insert(end_of(object.members().back().value), 1, ',');
}

// Until it ends, Ctrl-C and the like wait, so that they leave no temporary file behind.
class HeldSignals {
 public:
  HeldSignals() {
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before_);
  }
  HeldSignals(const HeldSignals&) = delete;
  HeldSignals& operator=(const HeldSignals&) = delete;
  ~HeldSignals() { sigprocmask(SIG_SETMASK, &before_, nullptr); }

 private:
  sigset_t before_{};
};

bool write_all(int descriptor, std::string_view content) {
  while (!content.empty()) {
    const ssize_t written = write(descriptor, content.data(), content.size());
    if (written < 0) return false;
    content.remove_prefix(written);
  }
  return fsync(descriptor) == 0;
}

}  // namespace

JsonValue with_member_text(const JsonValue& top, const std::vector<std::string>& keys, std::string text) {
  JsonValue found = top;
  size_t depth = 0;
  while (depth < keys.size() && found.find(keys[depth])) found = found.at(keys[depth++]);
  std::string document(top.document());
  if (depth == keys.size()) {
    document.replace(begin_of(found), found.spelling().size(), text);
  } else {
    for (size_t inner = keys.size() - 1; inner > depth; --inner) text = fmt::format("{{{:?}: {}}}", keys[inner], text);
    add_member(document, found, fmt::format("{:?}: {}", keys[depth], text));
  }
  return JsonValue::parse(std::move(document), top.file());
}

void replace_file(const std::filesystem::path& path, std::string_view content) {
  const auto failure = [&](int error) {
    return InputError(
        fmt::format("{}: cannot be rewritten, and is unchanged: {}", path.string(), std::strerror(error)));
  };
  const std::filesystem::path target = std::filesystem::canonical(path);
  struct stat old{};
  if (stat(target.c_str(), &old) != 0 || access(target.c_str(), W_OK) != 0) throw failure(errno);

  const HeldSignals held;
  std::string temporary = target.parent_path() / ".aivsim-XXXXXX";
  const int descriptor = mkstemp(temporary.data());
  if (descriptor < 0) throw failure(errno);
  // Only root may give a file away; for anyone else it becomes their own, as with any editor.
  const bool replaced = (fchown(descriptor, old.st_uid, old.st_gid) == 0 || errno == EPERM) &&
                        fchmod(descriptor, old.st_mode) == 0 && write_all(descriptor, content) &&
                        rename(temporary.c_str(), target.c_str()) == 0;
  const int error = errno;
  close(descriptor);
  if (replaced) return;
  unlink(temporary.c_str());
  throw failure(error);
}

}  // namespace aivsim::config
