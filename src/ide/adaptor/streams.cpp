#include "ide/adaptor/streams.h"

#include <fmt/ranges.h>
#include <algorithm>

#include "ide/adaptor/callbacks.h"
#include "syntax/token.h"

namespace tenon::ide::adaptor {
namespace {

std::string key_of(const Element& info) {
  return (info.has("querygroup") ? as_name(info.get("querygroup")) + "." : "") + as_name(info.get("name"));
}

std::string union_of(const std::vector<std::string>& inputs) {
  return inputs.size() == 1 ? inputs[0] : fmt::format("union({})", fmt::join(inputs, ", "));
}

void refuse_repeats(const Element& callback) {
  std::set<std::string> names;
  for (const Element& info : callback.children) {
    if (!names.insert(info.get("name")).second)
      info.refuse(fmt::format("there is already a stream `{}` here", info.get("name")));
  }
}

}  // namespace

Streams::Streams(const std::vector<const Element*>& outputs) {
  for (const Element* output : outputs) {
    for (const Element* info : output->all("ReceiveCBDefinition/streamInfo")) received_.insert(key_of(*info));
  }
}

std::string Streams::stand_in(Script& script, const Element& info, const std::string& direction) {
  std::string path = fmt::format("streams/{}.jsonl", key_of(info));
  for (int number = 2; !files_.insert(path).second; ++number)
    path = fmt::format("streams/{}.{}.jsonl", key_of(info), number);
  script.note(info, fmt::format("`{}` {} a query, which is not in the definition; {} stands in its place",
                                info.get("name"), direction, path));
  return syntax::spell_string(path);
}

void Streams::send(Chain& chain, const Element& callback) {
  refuse_repeats(callback);
  has_batch_input_ |= !chain.follows;
  chain.pause(callback);
  if (chain.records.size() > 1) chain.end_flow(chain.adaptor->get("name"));
  for (const Element& info : callback.children) {
    const Record& stream = chain.find(info, "name");
    if (!stream.group.empty() && info.get("querygroup", stream.group) != stream.group)
      info.refuse(fmt::format("the stream's `querygroup` is `{}`", stream.group));
    Chain branch = chain;
    branch.keep_only({stream.name});
    if (chain.records.size() > 1) branch.map_to(callback, chain.value_of(stream), {stream});
    const bool is_received = received_.contains(key_of(info));
    branch.end_flow(stream.name, is_received ? ""
                                             : fmt::format("into jsonl({}) // In place of a query.",
                                                           stand_in(*chain.script, info, "went to")));
    feeders_[key_of(info)].push_back({branch.input, stream, chain.follows});
  }
  for (const Record& record : chain.records) {
    if (std::ranges::count(callback.children, record.name, [](const Element& info) { return info.get("name"); }) > 0)
      continue;
    chain.script->note(callback, fmt::format("`{}` does not send `{}`, so those records end there",
                                             callback.get("name"), record.name));
  }
}

void Streams::declare_source(Chain& chain, const Element& info) {
  for (const Element* mapping : chain.adaptor->all("DataEditCBDefinition/MappingDefinition")) {
    for (const Record& stream : declared_in(mapping->find("source"))) {
      if (stream.name != info.get("name")) continue;
      const std::string name = chain.script->new_name(stream.name);
      chain.script->declare(fmt::format("/// In place of the query that gave this stream.\nsource {} = jsonl({}{}) {}",
                                        name, stand_in(*chain.script, info, "came from"),
                                        has_batch_input_ ? "" : ", follow: true", stream.shape()));
      feeders_[key_of(info)].push_back({name, stream, !has_batch_input_});
      return;
    }
  }
  info.refuse(
      fmt::format("no input adaptor sends `{}`, and no mapping's `source` gives its columns", info.get("name")));
}

void Streams::receive(Chain& chain, const Element& callback) {
  refuse_repeats(callback);
  std::vector<std::string> inputs;
  for (const Element& info : callback.children) {
    if (!feeders_.contains(key_of(info))) declare_source(chain, info);
    const std::vector<Feeder>& feeders = feeders_[key_of(info)];
    if (inputs.empty()) chain.follows = feeders[0].follows;
    std::vector<std::string> names;
    for (const Feeder& feeder : feeders) {
      if (feeder.follows != chain.follows)
        info.refuse("one output cannot take both BATCH and REAL_TIME input", "give its inputs the same `readType`");
      if (feeder.record.shape() != feeders[0].record.shape())
        info.refuse(fmt::format("the adaptors that send `{}` give it different columns", info.get("name")));
      names.push_back(feeder.name);
    }
    chain.records.push_back(feeders[0].record);
    inputs.push_back(union_of(names));
  }
  for (size_t index = 0; inputs.size() > 1 && index < inputs.size(); ++index) {
    Chain branch{chain.script, chain.adaptor, inputs[index]};
    branch.map_to(callback, fmt::format("{{ {} }}", record_member(chain.records[index].name, "r")), {});
    branch.end_flow(chain.adaptor->get("name") + "_" + chain.records[index].name);
    inputs[index] = branch.input;
  }
  chain.input = union_of(inputs);
  chain.pause(callback);
}

}  // namespace tenon::ide::adaptor
