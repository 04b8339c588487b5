#include "sim/config/chip_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <boost/algorithm/string/predicate.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <map>

#include "sim/config/chip_parameters.h"
#include "sim/config/cost_rows.h"
#include "sim/config/input_error.h"
#include "sim/config/installation.h"
#include "sim/config/names.h"
#include "sim/config/printable.h"

namespace aivsim::config {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMaxExtensions = 16, kMaxNameBytes = 100;

fs::path builtin_folder() { return installation_prefix() / "share" / "aivsim" / "chips"; }

std::optional<fs::path> builtin_file(const std::string& spelling) {
  std::string name = boost::trim_copy(spelling);
  if (boost::istarts_with(name, "ascend")) name = boost::trim_left_copy_if(name.substr(6), boost::is_any_of(" _-"));
  if (same_name(name, "dav-2201")) name = "910B1";
  if (same_name(name, "dav-3510")) name = "950PR";
  const std::vector<std::string> names = builtin_chip_names();
  const std::optional<size_t> found = find_name(name, names);
  return found ? std::optional(builtin_folder() / (names[*found] + ".json")) : std::nullopt;
}

std::optional<fs::path> find_file(const std::string& chip, const fs::path& folder) {
  if (std::optional<fs::path> builtin = builtin_file(chip)) return builtin;
  std::error_code unreadable;
  return fs::is_regular_file(folder / chip, unreadable) ? std::optional(folder / chip) : std::nullopt;
}

std::string no_such_chip(const std::string& chip) {
  return fmt::format("{} is neither a chip nor a chip file; {}", in_quotes(chip), suggest(chip, builtin_chip_names()));
}

// A file and those it extends, the most basic first.
std::vector<JsonValue> read_layers(const fs::path& file) {
  std::vector<JsonValue> layers{JsonValue::read_file(file)};
  while (const std::optional<JsonValue> extends = layers.back().find("extends")) {
    const std::optional<fs::path> base = find_file(extends->string(), layers.back().file().parent_path());
    if (!base) extends->fail(no_such_chip(extends->string()));
    if (std::ranges::any_of(layers, [&](const JsonValue& layer) { return fs::equivalent(layer.file(), *base); })) {
      extends->fail(fmt::format("{} extends itself, directly or through others", in_quotes(extends->string())));
    }
    if (layers.size() > kMaxExtensions)
      extends->fail(fmt::format("at most {} files may extend one another", kMaxExtensions));
    layers.push_back(JsonValue::read_file(*base));
  }
  std::ranges::reverse(layers);
  return layers;
}

std::optional<JsonValue> find_dotted(const JsonValue& layer, std::string_view key) {
  const size_t dot = key.find('.');
  const std::optional<JsonValue> head = layer.find(key.substr(0, dot));
  return head && dot != std::string_view::npos ? head->find(key.substr(dot + 1)) : head;
}

class ChipReader {
 public:
  explicit ChipReader(std::vector<JsonValue> layers) : layers_(std::move(layers)) {}

  Chip read(const fs::path& file) {
    const JsonValue generation = layers_.front().at("generation");
    chip_.generation = generation_of(generation);
    chip_.name = printable(file.stem().string());
    std::vector<JsonValue> costs;
    for (const JsonValue& layer : layers_) {
      check_keys(layer);
      if (const auto rows = layer.find("costs")) costs.push_back(*rows);
      if (layer.file() != file) continue;
      if (const auto name = layer.find("name")) chip_.name = read_name(*name);
      if (const auto description = layer.find("description")) chip_.description = description->string();
    }
    for (const ChipParameter& parameter : chip_parameters()) {
      if (applies(parameter)) read_number(parameter);
    }
    if (costs.empty()) layers_.front().at("costs");
    chip_.vector.costs = read_costs(costs, chip_.generation);
    check_geometry();
    return chip_;
  }

 private:
  static isa::Generation generation_of(const JsonValue& value) {
    return static_cast<isa::Generation>(value.one_of({"A2", "950"}));
  }

  static std::string read_name(const JsonValue& value) {
    const std::string& name = value.string();
    if (boost::trim_copy(name).empty() || name.size() > kMaxNameBytes || printable(name) != name)
      value.fail(fmt::format("must have 1 to {} bytes, with no control character", kMaxNameBytes));
    return name;
  }

  bool applies(const ChipParameter& parameter) const {
    return parameter.only_on.value_or(chip_.generation) == chip_.generation;
  }

  void check_keys(const JsonValue& layer) const {
    std::vector<std::string> top{"$schema", "format", "name", "description", "extends", "generation", "costs"};
    std::map<std::string, std::vector<std::string>> sections;
    for (const ChipParameter& parameter : chip_parameters()) {
      if (!applies(parameter)) continue;
      const size_t dot = parameter.key.find('.');
      const std::string head = parameter.key.substr(0, dot);
      if (top.back() != head) top.push_back(head);
      if (dot != std::string::npos) sections[head].push_back(parameter.key.substr(dot + 1));
    }
    if (const auto format = layer.find("format")) format->integer(1, 1);
    layer.allow_only(top);
    for (const auto& [section, keys] : sections) {
      if (const auto value = layer.find(section)) value->allow_only(keys);
    }
    if (const auto generation = layer.find("generation");
        generation && generation_of(*generation) != chip_.generation) {
      generation->fail("a chip has the generation of the one it extends");
    }
  }

  JsonValue latest(std::string_view key) const {
    for (auto layer = layers_.rbegin(); layer != layers_.rend(); ++layer) {
      if (const std::optional<JsonValue> value = find_dotted(*layer, key)) return *value;
    }
    layers_.front().fail(fmt::format("'{}' is missing; give it, or name a chip in 'extends'", key));
  }

  // Either a bare number, or an object that also says what the number is and where it is from.
  void read_number(const ChipParameter& parameter) {
    JsonValue value = latest(parameter.key);
    if (value.is_object()) {
      value.allow_only({"value", "unit", "origin", "note"});
      if (const auto unit = value.find("unit")) unit->one_of({parameter.unit});
      if (const auto origin = value.find("origin"); origin && read_provenance(*origin) == Provenance::assumed) {
        chip_.assumed.push_back({parameter.key, parameter.use});
      }
      value = value.at("value");
    }
    const auto least = static_cast<int64_t>(parameter.least), most = static_cast<int64_t>(parameter.most);
    parameter.assign(chip_, parameter.whole ? static_cast<double>(value.integer(least, most))
                                            : value.number(parameter.least, parameter.most));
  }

  void check_geometry() const {
    for (const auto& [key, size] :
         {std::pair{"ub.bytes", chip_.ub.bytes}, {"ub.reserved_bytes", chip_.ub.reserved_bytes}}) {
      if (size % isa::kBlockBytes != 0) latest(key).fail(fmt::format("must be a multiple of {}", isa::kBlockBytes));
    }
    for (const auto& [key, size] : {std::pair{"ub.bank_groups", chip_.ub.bank_groups},
                                    {"ub.bank_span_bytes", chip_.ub.bank_span_bytes},
                                    {"scalar.cache_line_bytes", chip_.scalar.cache_line_bytes},
                                    {"memory.aligned_bytes", chip_.memory.aligned_bytes},
                                    {"memory.line_bytes", chip_.memory.line_bytes},
                                    {"memory.request_bytes", chip_.memory.request_bytes}}) {
      if (!std::has_single_bit(size)) latest(key).fail("must be a power of two");
    }
  }

  std::vector<JsonValue> layers_;
  Chip chip_;
};

}  // namespace

Chip load_chip(const std::string& chip, const std::vector<ChipSetting>& settings, const fs::path& folder) {
  const std::optional<fs::path> file = find_file(chip, folder);
  if (!file) throw InputError("chip: " + no_such_chip(chip));
  std::vector<JsonValue> layers = read_layers(*file);
  for (const auto& [key, value] : settings) {
    layers.push_back(JsonValue::from_argument(key, "{}").with(key, JsonValue::from_argument(key, value)));
  }
  return ChipReader(std::move(layers)).read(*file);
}

std::vector<std::string> builtin_chip_names() {
  std::vector<std::string> names;
  for (const fs::directory_entry& entry : fs::directory_iterator(builtin_folder())) {
    if (entry.path().extension() == ".json") names.push_back(entry.path().stem().string());
  }
  std::ranges::sort(names);
  return names;
}

std::vector<std::string> chip_keys() {
  std::vector<std::string> keys;
  for (const ChipParameter& parameter : chip_parameters()) keys.push_back(parameter.key);
  return keys;
}

}  // namespace aivsim::config
