// Compiles the tab-separated AWS catalog into the tables of catalog/tables.h. Rows refer to each
// other by index, so the tables need no relocation and no work at start-up.

#include <fstream>
#include <map>
#include <set>
#include <sstream>
#include <vector>

#include "embed.h"
#include "rolecall/catalog/tables.h"

namespace {

using Fields = std::vector<std::string>;

Fields split(const std::string& text, char separator) {
  Fields fields;
  std::istringstream in(text);
  for (std::string field; std::getline(in, field, separator);) fields.push_back(field);
  return fields;
}

std::vector<Fields> read_rows(const std::string& path) {
  std::ifstream in(path);
  if (!in) throw std::runtime_error("cannot read " + path);
  std::vector<Fields> rows;
  for (std::string line; std::getline(in, line);) {
    rows.push_back(split(line, '\t'));
    rows.back().resize(4);
  }
  return rows;
}

std::string range(size_t first, size_t count) {
  return "{" + std::to_string(first) + "," + std::to_string(count) + "}";
}

std::string braces(const Fields& fields) {
  std::string row = "{";
  for (const std::string& field : fields) row += field + ",";
  return row + "}";
}

std::string capitalized(std::string word) {
  word[0] = static_cast<char>(std::toupper(word[0]));
  return word;
}

class Compiler {
 public:
  void add_actions(const std::vector<Fields>& rows) {
    for (const Fields& row : rows) {
      if (row[0] == "date") date_ = row[1];
      if (row[0] == "global") tables_["global_keys"].push_back(key_row(row));
      if (row[0] == "service") start_service(row[1]);
      if (row[0] == "key") tables_["keys"].push_back(key_row(row));
      if (row[0] == "resource") add_type(row);
      if (row[0] == "action") add_action(row, &row + 1, rows.data() + rows.size());
    }
  }

  void add_policies(const std::vector<Fields>& rows) {
    std::map<std::string, std::string> statements;
    std::map<std::string, std::string> paths;
    std::string* current = nullptr;
    for (const Fields& row : rows) {
      if (row[0] == "policy") {
        current = &statements[row[1]];
        paths[row[1]] = row[2];
      }
      if (row[0] == "statement" && current != nullptr) {
        *current += (current->empty() ? "\n" : ",\n") + row[1];
      }
    }
    for (const auto& [name, body] : statements) {
      const std::string document = R"({"Version":"2012-10-17","Statement":[)" + body + "\n]}";
      tables_["policies"].push_back(braces({text(name), text(paths[name]), text(document)}));
    }
  }

  void write(std::ostream& out) {
    for (const size_t slot : slots_) tables_["slots"].push_back(std::to_string(slot));
    out << "#include \"rolecall/catalog/tables.h\"\nnamespace rolecall::catalog {\n";
    const std::vector<std::pair<std::string, std::string>> layout = {
        {"Text", "services"},    {"Action", "actions"},     {"uint16_t", "slots"},
        {"ResourceUse", "uses"}, {"ResourceType", "types"}, {"Text", "lists"},
        {"Key", "keys"},         {"Key", "global_keys"},    {"ManagedPolicy", "policies"}};
    for (const auto& [type, name] : layout) {
      out << "static constexpr " << type << ' ' << name << "[] = {\n";
      for (const std::string& row : tables_[name]) out << row << ",\n";
      out << "};\n";
    }
    out << "constinit const Tables kTables = {\"" << date_ << "\",";
    write_literal(out, strings_);
    for (const auto& table : layout) out << ',' << table.second;
    out << "};\n}\n";
  }

 private:
  std::string text(const std::string& value) {
    const auto [found, added] = offsets_.try_emplace(value, strings_.size());
    if (added) strings_ += value;
    return range(found->second, value.size());
  }

  std::string list(const std::string& commas) {
    const auto [found, added] = lists_.try_emplace(commas);
    if (added) {
      const Fields items = split(commas, ',');
      found->second = range(tables_["lists"].size(), items.size());
      for (const std::string& item : items) tables_["lists"].push_back(text(item));
    }
    return found->second;
  }

  std::string key_row(const Fields& row) {
    const bool many = row[2].starts_with("ArrayOf");
    const std::map<std::string, std::string> types = {{"String", "String"}, {"ARN", "Arn"},
                                                      {"Bool", "Bool"},     {"Numeric", "Numeric"},
                                                      {"Date", "Date"},     {"IPAddress", "Ip"}};
    return braces({text(row[1]), "KeyType::" + types.at(row[2].substr(many ? 7 : 0)),
                   many ? "true" : "false"});
  }

  void start_service(const std::string& prefix) {
    service_ = prefix;
    first_key_ = tables_["keys"].size();
    type_rows_.clear();
    tables_["services"].push_back(text(prefix));
  }

  void add_type(const Fields& row) {
    type_rows_[row[1]] = tables_["types"].size();
    tables_["types"].push_back(braces({text(row[1]), list(row[2]), list(row[3])}));
  }

  void add_action(const Fields& row, const Fields* next, const Fields* end) {
    Fields& uses = tables_["uses"];
    const size_t first_use = uses.size();
    for (; next != end && (*next)[0] == "on"; ++next) {
      const Fields& use = *next;
      uses.push_back(braces({std::to_string(type_rows_.at(use[1])),
                             use[2] == "required" ? "true" : "false", list(use[3])}));
    }
    const std::string name = service_ + ":" + row[1];
    tables_["actions"].push_back(braces({text(name), "Access::" + capitalized(row[2]), list(row[3]),
                                         range(first_use, uses.size() - first_use),
                                         range(first_key_, tables_["keys"].size() - first_key_)}));
    size_t slot = rolecall::catalog::slot_of(name);
    while (slots_[slot] != 0) slot = (slot + 1) % slots_.size();
    slots_[slot] = tables_["actions"].size();
  }

  std::map<std::string, Fields> tables_;
  std::vector<size_t> slots_ = std::vector<size_t>(rolecall::catalog::kSlots);
  std::string strings_;
  std::map<std::string, size_t> offsets_;
  std::map<std::string, std::string> lists_;
  std::map<std::string, size_t> type_rows_;
  std::string date_;
  std::string service_;
  size_t first_key_ = 0;
};

}  // namespace

void write_catalog(std::ostream& out, const std::string& actions, const std::string& policies) {
  Compiler compiler;
  compiler.add_actions(read_rows(actions));
  compiler.add_policies(read_rows(policies));
  compiler.write(out);
}
