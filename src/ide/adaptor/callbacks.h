#pragma once

#include "ide/adaptor/script.h"

/// What each kind of callback adds to a chain. `callback` is a DataEditCBDefinition with the right content.
namespace tenon::ide::adaptor {

/// Declares the source for the adaptor's input file, which `callback` gives the format of.
void read_file(Chain& chain, const Element& callback);
/// Declares the target for the adaptor's output file, and ends the chain in it.
void write_file(Chain& chain, const Element& callback);

void add_filter(Chain& chain, const Element& callback);
void add_mapping(Chain& chain, const Element& callback);
void add_extraction(Chain& chain, const Element& callback);

/// The streams and records under a mapping's `source` or `target`.
std::vector<Record> declared_in(const Element* side);

}  // namespace tenon::ide::adaptor
