#include "functions/specialization.h"

#include <algorithm>
#include <mutex>
#include <unordered_map>

#include "values/gather.h"
#include "values/sort_key.h"

namespace tenon::functions {
namespace {

using Compiled = std::expected<Kernel, std::string>;

class Specializer {
 public:
  explicit Specializer(Specialization specialization) : specialization_(std::move(specialization)) {}

  const Column& run(Call& call) {
    const std::vector<KeyPart> settings = setting_columns(call);
    const bool uniform = std::ranges::all_of(settings, [](const KeyPart& part) { return part.column->constant; });
    const Text* keys = sort_keys(call.arena, settings, uniform ? 1 : call.rows);
    if (uniform) return run_alike(call, keys[0], all_rows(call.arena, call.rows));

    std::unordered_map<Text, std::vector<uint32_t>> alike;
    for (uint32_t row = 0; row < call.rows; ++row) alike[keys[row]].push_back(row);
    uint32_t* order = call.arena.allocate<uint32_t>(call.rows);
    uint32_t* places = call.arena.allocate<uint32_t>(call.rows);
    uint32_t place = 0;
    std::vector<const Column*> parts;
    for (const auto& [key, rows] : alike) {
      std::ranges::copy(rows, order + place);
      parts.push_back(&run_alike(call, key, {order + place, rows.size()}));
      for (const uint32_t row : rows) places[row] = place++;
    }
    return gather(call.arena, concatenate(call.arena, parts), {places, call.rows});
  }

 private:
  std::vector<KeyPart> setting_columns(const Call& call) const {
    std::vector<KeyPart> parts;
    for (size_t i = 0; i < call.arguments.size(); ++i) {
      if (specialization_.arguments[i].is_setting) parts.push_back({call.arguments[i]});
    }
    return parts;
  }

  /// For rows that have the same settings.
  const Column& run_alike(Call& call, Text key, RowNumbers rows) {
    std::vector<const Column*> others;
    for (size_t i = 0; i < call.arguments.size(); ++i) {
      if (!specialization_.arguments[i].is_setting) {
        others.push_back(rows.size() == call.rows ? call.arguments[i] : &gather(call.arena, *call.arguments[i], rows));
      } else if (call.arguments[i]->is_null(rows[0])) {
        return make_nulls(call.arena, rows.size(), specialization_.result);
      }
    }
    const std::shared_ptr<const Compiled> compiled = find_or_compile(call, key, rows[0]);
    if (!compiled->has_value()) {
      for (const uint32_t row : rows) call.faults.push_back({row, codes::invalid_argument, compiled->error()});
      return make_nulls(call.arena, rows.size(), specialization_.result);
    }
    const size_t first_fault = call.faults.size();
    Call part{rows.size(), others, call.arena, call.faults, call.now};
    const Column& result = compiled->value()(part);
    for (Fault& fault : std::span(call.faults).subspan(first_fault)) fault.row = rows[fault.row];
    return result;
  }

  std::shared_ptr<const Compiled> find_or_compile(const Call& call, Text key, size_t row) {
    constexpr size_t most_kept = 1000;
    std::string name(key);
    {
      const std::lock_guard lock(mutex_);
      if (const auto found = kept_.find(name); found != kept_.end()) return found->second;
    }
    auto compiled = std::make_shared<const Compiled>(compile(call, row));
    const std::lock_guard lock(mutex_);
    if (kept_.size() == most_kept) kept_.clear();
    return kept_[std::move(name)] = std::move(compiled);
  }

  Compiled compile(const Call& call, size_t row) const try {
    Settings settings;
    for (size_t i = 0; i < call.arguments.size(); ++i) {
      const Specialization::Part& part = specialization_.arguments[i];
      if (part.is_setting) settings.add(part.name, Value(part.type, *call.arguments[i], row));
    }
    return specialization_.compiler(settings);
  } catch (const Settings::Mistake& mistake) {
    return std::unexpected(mistake.message);
  }

  const Specialization specialization_;
  std::mutex mutex_;
  std::unordered_map<std::string, std::shared_ptr<const Compiled>> kept_;
};

}  // namespace

Kernel specialize_now(const Specialization& specialization, const Settings& settings) {
  std::vector<size_t> others;
  for (size_t i = 0; i < specialization.arguments.size(); ++i) {
    if (!specialization.arguments[i].is_setting) others.push_back(i);
  }
  return [others, kernel = specialization.compiler(settings)](Call& call) -> const Column& {
    const Column** columns = call.arena.allocate<const Column*>(others.size());
    std::ranges::transform(others, columns, [&](size_t i) { return call.arguments[i]; });
    Call inner{call.rows, {columns, others.size()}, call.arena, call.faults, call.now};
    return kernel(inner);
  };
}

Kernel specialize_in_run(Specialization specialization) {
  return [specializer = std::make_shared<Specializer>(std::move(specialization))](Call& call) -> const Column& {
    return specializer->run(call);
  };
}

}  // namespace tenon::functions
