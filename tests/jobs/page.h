// Follows a page of the manual as its reader would.
#pragma once

#include <functional>
#include <sstream>
#include <utility>

#include "tests/jobs/workspace.h"

namespace aivsim::test {

// A code block that starts with "// NAME" is a file. In a console block, "$ " starts a command, and the lines after it
// are whole lines of its output. `ran` hears of each command.
inline void follow_page(const std::string& path, const Workspace& workspace,
                        const std::function<void(const std::string&)>& ran) {
  std::istringstream page(runtime::read_text(path));
  std::string language, file;
  bool first_line = false;
  Outcome last;
  for (std::string line; std::getline(page, line);) {
    if (line.starts_with("```")) {
      language = line.substr(3);
      file.clear();
      first_line = true;
    } else if (language == "console" && line.starts_with("$ ")) {
      last = workspace.run(line.substr(2));
      CHECK(last.status == (last.says("FAILED") || last.says("1 changed") ? 1 : 0));
      ran(line.substr(2));
    } else if (language == "console") {
      const std::string all = '\n' + last.output + last.errors;
      INFO(path << " shows\n" << line << "\nbut the output is" << all);
      CHECK(all.find('\n' + line + '\n') != std::string::npos);
    } else if (!language.empty()) {
      if (std::exchange(first_line, false) && line.starts_with("// ")) file = line.substr(3);
      if (!file.empty()) workspace.write(file, workspace.read(file) + line + '\n');
    }
  }
}

}  // namespace aivsim::test
