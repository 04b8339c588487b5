#include <fmt/format.h>

#include <fmt/ranges.h>
#include <boost/algorithm/string/erase.hpp>

#include <algorithm>
#include <cstring>

#include "kernels/catalog.h"
#include "sim/config/names.h"
#include "sim/jobs/tensor.h"
#include "sim/jobs/work.h"

namespace aivsim::jobs {
namespace {

// The output starts as this, so that an element which the kernel skips cannot pass for a zero.
constexpr int kUnwrittenByte = 0x5A;

const kernels::Kernel& find_kernel(const JsonValue& name) {
  std::vector<std::string> names;
  for (const kernels::Kernel* kernel : kernels::catalog()) {
    names.emplace_back(kernel->name);
    // The vendor calls the operator LogicalNot.
    if (config::same_name(name.string(), boost::erase_all_copy(names.back(), "_"))) return *kernel;
  }
  return *kernels::catalog()[name.one_of(names)];
}

std::optional<uint32_t> read_count(const JsonValue& job, const char* key, int64_t most) {
  const auto value = job.find(key);
  return value ? std::optional<uint32_t>(value->integer(1, most)) : std::nullopt;
}

class BuiltinWork {
 public:
  BuiltinWork(const JsonValue& job, config::Chip chip)
      : job_(job), chip_(std::move(chip)), kernel_(&find_kernel(job.at("kernel"))) {
    const auto file = job.find("input"), seed = job.find("seed");
    if (file && seed) seed->fail("has no use when 'input' names a file");
    input_ = read_layout(job, file);
    output_ = {kernel_->output_type.value_or(input_.type), input_.shape};
    contents_ = file ? Contents(file->path()) : Seeded{seed ? seed->unsigned_integer() : 0};
    require_supported_type();
    if (input_.elements() == 0) source_of("shape").fail("every extent must be at least 1");
    require_memory(source_of("shape"), input_.bytes() + output_.bytes());
    request_ = {input_.type, input_.shape.empty() ? tensors::Shape{1} : input_.shape,
                read_count(job, "blocks", kMaxBlocks), read_count(job, "tile_bytes", INT32_MAX),
                read_count(job, "buffers", 2)};
  }

  report::Report operator()(const runtime::SessionOptions& options, const BeforeFinish& before_finish) const {
    ContentSource source(contents_, input_);
    runtime::Session session(chip_, options);
    const std::span x = allocate(session, "x", input_.bytes()), y = allocate(session, "y", output_.bytes());
    source.fill(x);
    std::memset(y.data(), kUnwrittenByte, y.size());
    launch(x.data(), y.data());
    if (std::ranges::all_of(session.launches(), &report::Launch::completed)) {
      const auto reference = [&](uint64_t first, std::span<std::byte> piece) {
        kernel_->reference(input_.type, &x[first * isa::bytes(input_.type)], piece.data(),
                           piece.size() / isa::bytes(output_.type));
      };
      session.add(tensors::compare("y", output_.type, y, reference, {.zeros_differ = true}));
      save(session, "y", output_, y);
    }
    before_finish(session);
    return session.finish();
  }

 private:
  // The key, or the file that stood in for it.
  JsonValue source_of(const char* key) const { return job_.find(key) ? job_.at(key) : job_.at("input"); }

  void require_supported_type() const {
    const std::vector<isa::ElementType>& types = kernel_->types(chip_.generation);
    if (std::ranges::count(types, input_.type) != 0) return;
    std::vector<const char*> names(types.size());
    std::ranges::transform(types, names.begin(), [](isa::ElementType type) { return isa::name(type); });
    source_of("dtype").fail(fmt::format("{} does not take {} on {}; allowed: {}", kernel_->name, isa::name(input_.type),
                                        chip_.name, fmt::join(names, ", ")));
  }

  void launch(void* x, void* y) const {
    try {
      kernel_->launch(request_, x, y);
    } catch (const std::invalid_argument& refusal) {
      const std::string_view message = refusal.what();
      const std::string_view key = message.substr(0, message.find_first_of(" :"));
      const auto value = job_.find(key);
      if (!value) job_.fail(message);
      value->fail(message.substr(message.find_first_not_of(" :", key.size())));
    }
  }

  JsonValue job_;
  config::Chip chip_;
  const kernels::Kernel* kernel_;
  tensors::Layout input_, output_;
  Contents contents_;
  kernels::Request request_;
};

}  // namespace

Work read_builtin_work(const JsonValue& job, const config::Chip& chip) { return BuiltinWork(job, chip); }

}  // namespace aivsim::jobs
