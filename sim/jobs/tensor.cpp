#include "sim/jobs/tensor.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "sim/config/input_error.h"
#include "sim/tensors/generator.h"

namespace aivsim::jobs {
namespace {

using config::InputError;
using isa::ElementType;
using tensors::Layout;

tensors::TensorFile open(const JsonValue& file) {
  return file.blame([path = file.path()] { return tensors::TensorFile(path); });
}

std::filesystem::path checked_file(const JsonValue& file, const Layout& layout) {
  file.blame([opened = open(file), &layout] { opened.require(layout); });
  return file.path();
}

tensors::Shape read_shape(const JsonValue& value) {
  tensors::Shape shape;
  for (const JsonValue& extent : value.is_number() ? std::vector{value} : value.array()) {
    shape.push_back(extent.integer(0, tensors::kMaxBytes));
  }
  return shape;
}

void append_numbers(const JsonValue& value, ElementType type, std::vector<std::byte>& bytes) {
  if (value.is_array()) {
    for (const JsonValue& element : value.array()) append_numbers(element, type, bytes);
    return;
  }
  const uint64_t encoding = read_number(value, type);
  const auto encoded = std::as_bytes(std::span(&encoding, 1)).first(isa::bytes(type));
  bytes.insert(bytes.end(), encoded.begin(), encoded.end());
}

Repeated read_values(const JsonValue& value, const Layout& layout) {
  const ElementType type = tensors::component_type(layout.type);
  Repeated values;
  append_numbers(value, type, values.bytes);
  if (values.bytes.size() != layout.bytes()) {
    value.fail(fmt::format("has {} numbers, but {} takes {}", values.bytes.size() / isa::bytes(type), layout.text(),
                           layout.bytes() / isa::bytes(type)));
  }
  return values;
}

Seeded read_random(const JsonValue& random, ElementType element_type) {
  random.allow_only({"seed", "min", "max", "edge_cases"});
  const uint64_t seed = random.at("seed").unsigned_integer();
  const bool has_range = random.find("min") || random.find("max");
  if (const auto edge_cases = random.find("edge_cases"); edge_cases && edge_cases->boolean()) {
    if (has_range) edge_cases->fail("cannot be combined with 'min' and 'max'");
    return {seed};
  }
  if (!has_range) return default_random(element_type, seed);
  const ElementType type = tensors::component_type(element_type);
  const JsonValue least = random.at("min"), most = random.at("max");
  if (least.number() > most.number()) least.fail("must not be above 'max'");
  return {seed, std::pair(read_number(least, type), read_number(most, type))};
}

}  // namespace

uint64_t read_number(const JsonValue& value, ElementType type) {
  if (isa::is_integer(type)) {
    if (value.kind() == JsonValue::Kind::boolean) return value.boolean();
    if (tensors::lowest(type) == 0) return value.unsigned_integer(tensors::highest(type));
    return value.integer(tensors::lowest(type), static_cast<int64_t>(tensors::highest(type)));
  }
  if (value.is_string()) {
    constexpr double kSpecial[] = {NAN, INFINITY, -INFINITY};
    return tensors::from_double(type, kSpecial[value.one_of({"nan", "inf", "-inf"})]);
  }
  const uint64_t encoding = tensors::from_double(type, value.number());
  if (std::isinf(tensors::to_double(type, encoding))) value.fail(fmt::format("is too large for {}", isa::name(type)));
  return encoding;
}

Layout read_layout(const JsonValue& object, const std::optional<JsonValue>& file, const char* type_key) {
  const std::optional<Layout> in_file = file ? open(*file).layout() : std::nullopt;
  Layout layout = in_file.value_or(Layout{});
  if (!in_file || object.find(type_key)) {
    layout.type = object.at(type_key).element_type();
    if (layout.type == ElementType::int4) object.at(type_key).fail("give int4 data as uint8, two to a byte");
  }
  if (!in_file || object.find("shape")) {
    layout.shape = read_shape(object.at("shape"));
    if (!layout.within_limits()) {
      object.at("shape").fail(fmt::format("a tensor may have at most {} dimensions and {} GiB", tensors::kMaxRank,
                                          tensors::kMaxBytes >> 30));
    }
  }
  if (file) checked_file(*file, layout);
  return layout;
}

Seeded default_random(ElementType element_type, uint64_t seed) {
  const ElementType type = tensors::component_type(element_type);
  if (isa::is_floating(type)) return {seed, std::pair(tensors::from_double(type, -1), tensors::from_double(type, 1))};
  return {seed, std::pair<uint64_t, uint64_t>(std::max<int64_t>(tensors::lowest(type), -100),
                                              std::min<uint64_t>(tensors::highest(type), 100))};
}

std::optional<Contents> read_contents(const JsonValue& object, const Layout& layout) {
  const auto file = object.find("file"), values = object.find("values");
  const auto fill = object.find("fill"), random = object.find("random");
  if (file.has_value() + values.has_value() + fill.has_value() + random.has_value() > 1) {
    object.fail("may have only one of 'file', 'values', 'fill' and 'random'");
  }
  if (file) return checked_file(*file, layout);
  if (values) return read_values(*values, layout);
  if (fill) return read_values(*fill, {layout.type, {1}});
  if (random) return read_random(*random, layout.type);
  return std::nullopt;
}

ExpectedTensor read_expected(const JsonValue& value, const Layout& layout) {
  if (value.is_string()) return {checked_file(value, layout), {}};
  value.allow_only({"file", "values", "fill", "random", "rtol", "atol", "ulps", "mismatch_share"});
  const auto contents = read_contents(value, layout);
  if (!contents) value.fail("needs one of 'file', 'values', 'fill' and 'random'");
  tensors::Tolerance tolerance;
  if (const auto given = value.find("rtol")) tolerance.relative = given->number(0, 1);
  if (const auto given = value.find("atol")) tolerance.absolute = given->number(0, 1e308);
  if (const auto given = value.find("ulps")) tolerance.ulps = given->unsigned_integer();
  if (const auto given = value.find("mismatch_share")) tolerance.mismatch_share = given->number(0, 1);
  return {*contents, tolerance};
}

ContentSource::ContentSource(const Contents& contents, const Layout& layout) : contents_(contents), type_(layout.type) {
  if (const auto* path = std::get_if<std::filesystem::path>(&contents)) file_.emplace(*path).require(layout);
}

void ContentSource::read(uint64_t first_byte, std::span<std::byte> piece) {
  if (file_) {
    file_->read(piece);
  } else if (const auto* repeated = std::get_if<Repeated>(&contents_)) {
    for (size_t done = 0; done < piece.size();) {
      const auto rest = std::span(repeated->bytes).subspan((first_byte + done) % repeated->bytes.size());
      const size_t count = std::min(rest.size(), piece.size() - done);
      std::memcpy(&piece[done], rest.data(), count);
      done += count;
    }
  } else if (const auto* seeded = std::get_if<Seeded>(&contents_)) {
    if (!seeded->range) return tensors::generate_with_edge_cases(type_, seeded->seed, piece);
    tensors::generate_uniform(type_, seeded->seed, seeded->range->first, seeded->range->second, piece);
  }
}

report::ValueCheck ContentSource::compare(const std::string& name, std::span<const std::byte> actual,
                                          const tensors::Tolerance& tolerance) {
  const bool in_pieces = file_ ? file_->readable_in_pieces() : !std::holds_alternative<Seeded>(contents_);
  const auto expected = [&](uint64_t first, std::span<std::byte> piece) { read(first * isa::bytes(type_), piece); };
  return tensors::compare(name, type_, actual, expected, tolerance, in_pieces ? tensors::kPieceBytes : actual.size());
}

void require_memory(const JsonValue& value, uint64_t bytes) {
  const auto installed = static_cast<uint64_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  if (bytes <= installed) return;
  value.fail(fmt::format("the tensors take {} MiB, and this computer has {} MiB", bytes >> 20, installed >> 20));
}

std::span<std::byte> allocate(runtime::Session& session, const std::string& name, uint64_t bytes,
                              isa::HostAccess access) {
  try {
    return {static_cast<std::byte*>(session.device().allocate(bytes, name.c_str(), access)), bytes};
  } catch (const std::bad_alloc&) {
    throw InputError(fmt::format("there is not enough memory for '{}', whose shape takes {} bytes", name, bytes));
  }
}

void save(runtime::Session& session, const std::string& name, const Layout& layout, std::span<const std::byte> data) {
  session.add_file(name + ".npy",
                   {tensors::npy_header(layout), {reinterpret_cast<const char*>(data.data()), data.size()}});
}

}  // namespace aivsim::jobs
