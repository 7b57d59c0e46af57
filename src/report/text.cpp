// Findings for a terminal, with the lines that they point at.

#include <map>

#include "rolecall/report/report.h"
#include "rolecall/text/format.h"
#include "rolecall/text/strings.h"
#include "terminal.h"

namespace rolecall {
namespace {

std::string_view style_of(Severity severity) {
  if (severity == Severity::Error) return kRed;
  return severity == Severity::Warning ? kYellow : kCyan;
}

class Printer {
 public:
  explicit Printer(bool colour) : colour_(colour) {}

  void finding(const Finding& finding) {
    paint(format_text("{}[{}]", name_of(finding.severity), finding.rule->id),
          style_of(finding.severity));
    paint(": " + printable(finding.message), kBold);
    out_ += '\n';
    excerpts(finding.primary, finding.related, style_of(finding.severity));
    gutter("|\n");
    for (const auto& [kind, text] : remarks_of(finding)) remark(kind, text);
    if (!finding.correction.empty()) {
      remark("corrected", "the statement should become these");
      quote(finding.correction);
    }
    for (const Fix& fix : finding.fixes) {
      if (!fix.safe && fix.may_be_shown()) suggestion(fix);
    }
    out_ += '\n';
  }

  void explanation(const DenialExplanation& explanation) {
    const Denial& denial = explanation.denial;
    const bool denied = Decision{explanation.verdict}.denied();
    const std::string call =
        denial.action.empty()
            ? "a call"
            : denial.action + (denial.resource.empty() ? "" : " on " + denial.resource);
    paint(
        printable(format_text(
            "denied{}: {}", denial.count > 1 ? format_text(" {} times", denial.count) : "", call)),
        denied ? kRed : kYellow);
    out_ += '\n';
    paint(printable(format_text("{}: {}", denied ? "cause" : "no cause found", explanation.reason)),
          kBold);
    out_ += '\n';
    margin_ = 2;
    if (!explanation.places.empty()) {
      excerpts(explanation.places[0], std::span(explanation.places).subspan(1),
               denied ? kRed : kYellow);
      gutter("|\n");
    }
    for (const auto& [kind, text] : explanation.remarks) remark(kind, text);
    out_ += '\n';
  }

  void skipped(const std::vector<Skipped>& files) {
    std::map<std::string_view, std::vector<std::string_view>> by_reason;
    for (const Skipped& file : files) by_reason[file.reason].push_back(file.path.shown());
    for (const auto& [reason, paths] : by_reason) {
      paint("skipped", kYellow);
      out_ += printable(format_text(" {}: {}", join_words(paths, "and", 5), reason)) + "\n";
    }
  }

  std::string finish(const std::string& summary) {
    return std::move(out_.append(summary).append("\n"));
  }

 private:
  void paint(std::string_view text, std::string_view style) {
    if (colour_) {
      out_ += painted(text, style, true);
    } else {
      out_ += text;
    }
  }

  void gutter(std::string_view mark) {
    out_.append(margin_ + 1, ' ');
    paint(mark, kBlue);
  }

  void remark(std::string_view kind, std::string_view text) {
    gutter("= ");
    paint(kind, kBold);
    out_.append(": ").append(printable(text)).append("\n");
  }

  void suggestion(const Fix& fix) {
    remark("suggestion (not applied, as it needs a decision)", fix.title);
    quote(changed_lines(fix));
  }

  void quote(const std::string& lines) {
    for (const std::string_view line : split(lines, '\n')) {
      if (line.empty()) continue;
      gutter("| ");
      out_ += printable_lines(line) + "\n";
    }
  }

  void excerpts(const Label& main, std::span<const Label> related, std::string_view style) {
    std::vector<const Label*> labels = {&main};
    for (const Label& label : related) labels.push_back(&label);
    const Path& home = main.where.path;
    std::ranges::sort(labels, {}, [&](const Label* label) {
      return std::tuple(label->where.path != home, std::string_view(label->where.path.key()),
                        label->where.begin, label != &main, label);
    });
    margin_ = 2;
    for (const Label* label : labels)
      margin_ = std::max(margin_, std::to_string(label->where.begin.line).size());

    const Location* previous = nullptr;
    for (const Label* label : labels) {
      const Location& where = label->where;
      if (previous == nullptr || previous->path != where.path) {
        heading(previous == nullptr ? main.where : where);
      } else if (where.begin.line > previous->begin.line + 1) {
        paint("...\n", kBlue);
      }
      const bool primary = label == &main;
      excerpt(*label, primary ? '^' : '-', primary ? style : kBlue);
      previous = &where;
    }
  }

  void heading(const Location& where) {
    out_.append(margin_, ' ');
    paint("--> ", kBlue);
    out_ += printable(where.path.shown()) +
            format_text(":{}:{}\n", where.begin.line, where.begin.column);
    gutter("|\n");
  }

  void excerpt(const Label& label, char mark, std::string_view style) {
    const Location& where = label.where;
    paint(format_text("{:>{}} | ", where.begin.line, margin_), kBlue);
    const auto& [before, marked, after] = where.excerpt;
    out_.append(printable(before + marked + after)).append("\n");
    gutter("| ");
    out_.append(width_of(printable(before)), ' ');
    std::string underline(std::max<size_t>(1, width_of(printable(marked))), mark);
    if (!label.text.empty()) underline += " " + printable(label.text);
    paint(underline, style);
    out_ += '\n';
  }

  bool colour_;
  size_t margin_ = 0;
  std::string out_;
};

}  // namespace

std::string text_report(const DenialExplanations& explanations, bool colour) {
  Printer printer(colour);
  for (const DenialExplanation& explanation : explanations.all) printer.explanation(explanation);
  const std::string more = explanations.dropped == 0
                               ? ""
                               : format_text("; {} more are past the limit of {} kinds",
                                             explanations.dropped, DenialScanner::kMostDenials);
  return printer.finish(
      format_text("{}{}.", pluralise(explanations.all.size(), "distinct denial"), more));
}

std::string text_report(const Outcome& outcome, bool colour) {
  Printer printer(colour);
  for (const Finding& finding : outcome.findings) printer.finding(finding);
  printer.skipped(outcome.skipped);
  return printer.finish(summary_of(outcome));
}

}  // namespace rolecall
