#include "run/follow/metrics.h"

#include <fmt/format.h>

namespace tenon::run {
namespace {

/// Names in a script hold no character that a label would have to escape.
class Page {
 public:
  Page(const plan::Program& program, const engine::Outcome& outcome) : program_(program), outcome_(outcome) {}

  void family(std::string_view name, std::string_view help) {
    name_ = name;
    text += fmt::format("# HELP tenon_{0} {1}\n# TYPE tenon_{0} {2}\n", name, help,
                        name.ends_with("_total") ? "counter" : "gauge");
  }
  void sample(const std::string& labels, auto value) { text += fmt::format("tenon_{}{} {}\n", name_, labels, value); }

  void of_flows(std::string_view name, std::string_view help, uint64_t engine::FlowOutcome::*value) {
    family(name, help);
    for (const engine::FlowOutcome& flow : outcome_.flows) {
      sample(fmt::format("{{flow=\"{}\"}}", program_.flows[flow.flow].name), flow.*value);
    }
  }

  void of_steps(std::string_view name, std::string_view help, auto value) {
    family(name, help);
    for (const engine::FlowOutcome& flow : outcome_.flows) {
      for (size_t index = 0; index < flow.steps.size(); ++index) {
        const engine::StepOutcome& step = flow.steps[index];
        if (step.name.empty()) continue;
        sample(fmt::format(R"({{flow="{}",step="{}",position="{}"}})", program_.flows[flow.flow].name, step.name,
                           index + 1),
               step.*value);
      }
    }
  }

  std::string text;

 private:
  const plan::Program& program_;
  const engine::Outcome& outcome_;
  std::string_view name_;
};

}  // namespace

std::string format_metrics(const plan::Program& program, const Pulse& pulse) {
  using engine::FlowOutcome;
  using engine::StepOutcome;
  Page page(program, pulse.outcome);
  page.of_flows("rows_read_total", "Rows that the flow has read.", &FlowOutcome::read);
  page.of_flows("rows_written_total", "Rows that the flow has written.", &FlowOutcome::written);
  page.of_flows("rows_rejected_total", "Rows that the flow has rejected.", &FlowOutcome::rejected);
  page.of_steps("step_rows_in_total", "Rows that have reached the step.", &StepOutcome::rows_in);
  page.of_steps("step_rows_out_total", "Rows that have left the step.", &StepOutcome::rows_out);
  page.of_steps("step_rows_rejected_total", "Rows that the step has rejected.", &StepOutcome::rejected);
  page.of_steps("step_seconds_total", "Time spent in the step, by all threads.", &StepOutcome::seconds);
  page.family("waiting", "Matches and groups that wait in extract and window steps.");
  page.sample("", pulse.waiting);
  page.family("source_lag", "What is still to be read: bytes of a file, or records of a topic.");
  for (const auto& [source, lag] : pulse.lags) page.sample(fmt::format("{{source=\"{}\"}}", source), lag);
  return std::move(page.text);
}

}  // namespace tenon::run
