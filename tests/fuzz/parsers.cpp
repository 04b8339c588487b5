#include <algorithm>
#include <stdexcept>

#include "sim/config/json_edit.h"
#include "sim/jobs/job.h"
#include "sim/jobs/source_edits.h"
#include "sim/runtime/launch_rewriter.h"
#include "sim/runtime/process.h"
#include "sim/tensors/tensor_file.h"
#include "tests/fuzz/targets.h"

namespace aivsim::fuzz {
namespace {

namespace fs = std::filesystem;
using config::JsonValue;

void require(bool holds, const char* claim) {
  if (!holds) throw std::logic_error(std::string("it is not true that ") + claim);
}

// Bad input may be refused only so, and with a message that is safe to print.
template <typename Read>
void accept_or_refuse(const Read& read) {
  try {
    read();
  } catch (const config::InputError& error) {
    const std::string_view message = error.what();
    require(!message.empty() && message.find('\x1b') == message.npos, "a refusal is plain text");
  }
}

void read_tensor(const fs::path& path) {
  constexpr uint64_t kMostBytes = 1 << 20;
  tensors::TensorFile file(path);
  if (const auto layout = file.layout()) file.require(*layout);
  require(file.data_bytes() <= kMostBytes, "a tensor is no larger than its file");
  std::vector<std::byte> data(file.data_bytes());
  file.read(data);
}

// A job is only read: running it would compile whatever it names.
void read_json(const fs::path& path) {
  const JsonValue text = JsonValue::read_file(path);
  accept_or_refuse([&] { jobs::read_job(text); });
  accept_or_refuse([&] { config::load_chip(path); });
  const JsonValue edited = config::with_member_text(text, {"expect", "cycles"}, "7");
  require(edited.at("expect").at("cycles").spelling() == "7", "an edit is read back");
}

void read_source(std::string_view source, const fs::path& path) {
  const std::string rewritten = runtime::rewrite_launches(source, runtime::lex(source).tokens);
  require(rewritten == source || source.find("<<") != source.npos, "only launches are rewritten");
  jobs::line_of_entry(path, "floor");
  jobs::rename_library_function(path, "floor");
  jobs::tiling_structs_of(path);
}

}  // namespace

void parse(std::string_view bytes) {
  static const runtime::TemporaryFolder folder;
  // Jobs need a source that exists.
  static const bool has_source [[maybe_unused]] = (runtime::write_text(folder.path() / "echo.asc", ""), true);
  const fs::path path = folder.path() / "input";
  fs::remove(path);
  runtime::write_text(path, bytes);
  if (bytes.starts_with(tensors::kNpyMagic)) return accept_or_refuse([&] { read_tensor(path); });
  accept_or_refuse([&] { read_json(path); });
  accept_or_refuse([&] { read_source(bytes, path); });
}

}  // namespace aivsim::fuzz
