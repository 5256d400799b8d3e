#pragma once

#include "ide/adaptor/script.h"

namespace tenon::ide::adaptor {

/// Joins the input adaptors to the output adaptors. Where a query stood between them, a JSONL file takes its place.
class Streams {
 public:
  explicit Streams(const std::vector<const Element*>& outputs);

  /// Ends an input adaptor's chain.
  void send(Chain& chain, const Element& callback);
  /// Starts an output adaptor's chain, once all have sent.
  void receive(Chain& chain, const Element& callback);

 private:
  struct Feeder {
    /// A flow or a source.
    std::string name;
    Record record;
    bool follows;
  };

  std::string stand_in(Script& script, const Element& info, const std::string& direction);
  void declare_source(Chain& chain, const Element& info);

  /// Each is by query group and name.
  std::set<std::string> received_;
  std::map<std::string, std::vector<Feeder>> feeders_;
  std::set<std::string> files_;
  bool has_batch_input_ = false;
};

}  // namespace tenon::ide::adaptor
