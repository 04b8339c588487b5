#include "sim/config/input_log.h"

namespace aivsim::config {
namespace {

InputLog* active = nullptr;

}  // namespace

InputLog::InputLog() { active = this; }
InputLog::~InputLog() { active = nullptr; }

void InputLog::note(const std::filesystem::path& file) {
  if (active != nullptr) active->files_.insert(file);
}

}  // namespace aivsim::config
