#include <nlohmann/json.hpp>

#include "sim/cli/command.h"
#include "sim/cli/options.h"
#include "sim/config/chip_parameters.h"
#include "sim/config/installation.h"
#include "sim/config/json_file.h"
#include "sim/report/summary.h"

namespace aivsim::cli {
namespace {

using Json = nlohmann::ordered_json;

constexpr const char* kUsage = R"(Usage: aivsim schema job|chip|report

Prints a JSON Schema. Name it in a file's "$schema" key to have an editor complete and check the file.)";

std::string read_schema(const std::string& name) {
  const std::filesystem::path folder = config::installation_prefix() / "share" / "aivsim" / "schemas";
  return std::string(config::JsonValue::read_file(folder / name).document());
}

Json closed_object() { return {{"type", "object"}, {"additionalProperties", false}}; }

// Either the bare number, or an object that also says what it is and where it is from.
Json number_schema(const config::ChipParameter& parameter) {
  const Json number{
      {"type", parameter.whole ? "integer" : "number"}, {"minimum", parameter.least}, {"maximum", parameter.most}};
  Json annotated = closed_object();
  annotated["required"].push_back("value");
  annotated["properties"]["value"] = number;
  annotated["properties"]["unit"]["const"] = parameter.unit;
  annotated["properties"]["origin"]["$ref"] = "#/definitions/origin";
  annotated["properties"]["note"]["type"] = "string";
  const char* const only = !parameter.only_on                         ? ""
                           : parameter.only_on == isa::Generation::a2 ? "; A2 only"
                                                                      : "; 950 only";
  return {{"description", "In " + parameter.unit + only}, {"anyOf", {number, annotated}}};
}

std::string chip_schema() {
  Json schema = Json::parse(read_schema("chip.template.json"));
  for (const isa::OpcodeInfo& opcode : isa::kOpcodes) schema["definitions"]["opcode"]["enum"].push_back(opcode.name);
  for (const char* unit : config::kUnitNames) schema["definitions"]["unit"]["enum"].push_back(unit);
  for (const config::ChipParameter& parameter : config::chip_parameters()) {
    Json* object = &schema;
    const size_t dot = parameter.key.find('.');
    if (dot != std::string::npos) {
      object = &schema["properties"][parameter.key.substr(0, dot)];
      if (object->is_null()) *object = closed_object();
    }
    (*object)["properties"][parameter.key.substr(dot + 1)] = number_schema(parameter);
  }
  return schema.dump(2) + '\n';
}

int schema(const std::vector<std::string>& arguments) {
  const auto names = CommandLine(kUsage).parse(arguments);
  if (!names) return kPassed;
  const std::string name = names->size() == 1 ? names->front() : "";
  if (name != "job" && name != "chip" && name != "report")
    throw config::InputError("schema takes one of job, chip and report");
  report::print("", name == "chip" ? chip_schema() : read_schema(name + ".schema.json"));
  return kPassed;
}

const Command kSchema("schema", "print the JSON Schema of jobs, chips or reports", schema);

}  // namespace
}  // namespace aivsim::cli
