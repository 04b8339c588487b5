// Follows a page of the manual as its reader would.
#pragma once

#include <functional>
#include <sstream>

#include "tests/jobs/workspace.h"

namespace aivsim::test {

inline std::string without_figures(std::string text) {
  std::erase_if(text,
                [](char letter) { return std::string_view("0123456789,. ").find(letter) != std::string_view::npos; });
  return text;
}

// A code block that starts with "// NAME" is a file. In a console block, "$ " starts a command, and the lines after it
// are output that it must give, figures aside. `ran` hears of each command.
inline void follow_page(const std::string& path, const Workspace& workspace,
                        const std::function<void(const std::string&)>& ran) {
  std::istringstream page(runtime::read_text(path));
  std::string language, file;
  Outcome last;
  for (std::string line; std::getline(page, line);) {
    if (line.starts_with("```")) {
      language = line.substr(3);
      file.clear();
    } else if (language == "console" && line.starts_with("$ ")) {
      last = workspace.run(line.substr(2));
      CHECK(last.status == (last.says("FAILED") ? 1 : 0));
      ran(line.substr(2));
    } else if (language == "console") {
      INFO(line + '\n' + last.output + last.errors);
      CHECK(without_figures(last.output + last.errors).find(without_figures(line)) != std::string::npos);
    } else if (!language.empty()) {
      if (file.empty()) file = line.substr(3);
      workspace.write(file, workspace.read(file) + line + '\n');
    }
  }
}

}  // namespace aivsim::test
