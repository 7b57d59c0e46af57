// Declares the commands, their options and their help text, parses the arguments, and runs the
// chosen command. Any exception becomes a message and exit status 2.

#include <CLI/CLI.hpp>

#include "commands.h"
#include "rolecall/catalog/tables.h"
#include "rolecall/fs/disk.h"
#include "rolecall/fs/overlay.h"
#include "rolecall/fs/repository.h"
#include "rolecall/report/report.h"
#include "rolecall/text/format.h"
#include "rolecall/text/strings.h"
#include "rolecall/text/version.h"
#include "rolecall/workload/registry.h"

namespace rolecall {
namespace {

/// Adds an option that may be repeated. Each use takes one value, so that a path after it is not
/// consumed as another.
CLI::Option* repeatable(CLI::App& app, const std::string& name, std::vector<std::string>& values,
                        const std::string& type, const std::string& about) {
  return app.add_option(name, values, about)->type_name(type)->allow_extra_args(false);
}

CLI::Option* single(CLI::App& app, const std::string& name, std::string& value,
                    const std::string& type, const std::string& about) {
  return app.add_option(name, value, about)
      ->type_name(type)
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
}

CLI::Option* choice(CLI::App& app, const std::string& name, std::string& value,
                    const std::string& choices, const std::string& about) {
  return single(app, name, value, choices, about)->check([choices](const std::string& given) {
    const auto known = split(choices, '|');
    return contains(known, given)
               ? ""
               : format_text("unknown value \"{}\"{}", given, suggestion(given, known));
  });
}

/// Adds the options that every command but `rules` shares.
void add_settings(CLI::App& app, ProjectOptions& options) {
  auto* config = single(app, "--config", options.config, "FILE",
                        "Use this configuration instead of the nearest .rolecall.yaml");
  app.add_flag("--no-config", options.no_config, "Use no configuration")->excludes(config);
  Settings& settings = options.settings;
  WorkloadOptions& workload = settings.workload;
  app.option_defaults()->group("Workload, cluster and account");
  repeatable(
      app, "--workload", settings.workloads, "NAME|FILE",
      "The workload that uses the role: a built-in name or a profile file (default: detected)");
  repeatable(app, "--workload-version", workload.versions, "[NAME=]V",
             "The workload's release (default: its chart's, or the newest)");
  repeatable(app, "--feature", workload.features, "NAME",
             "A workload's mode or feature that is on; no-NAME for one that is off");
  single(app, "--cluster", workload.location.cluster, "NAME", "The cluster's name");
  single(app, "--provisioner", workload.provisioner, "NAME",
         "The tool that made the node groups, which decides their default tags (default: eks)");
  single(app, "--partition", workload.location.partition, "NAME",
         "The AWS partition, such as aws-cn");
  single(app, "--region", workload.location.region, "NAME", "The cluster's region");
  single(app, "--account", workload.location.account, "ID", "The cluster's account");
  repeatable(app, "--resources", settings.resources, "FILE",
             "A file that describes the deployed resources and their tags");
  single(app, "--boundary", settings.boundary, "FILE", "The role's permissions boundary");
  repeatable(app, "--scp", settings.scp, "FILE",
             "A service control policy; repeat for each level of the organization");
  repeatable(app, "--var", settings.variables, "NAME=VALUE",
             "A variable of a Terraform root module, or a template's parameter");
  repeatable(app, "--var-file", settings.variable_files, "FILE", "A Terraform variable file");
}

CLI::Option* add_base(CLI::App& app, Arguments& args, const std::string& about) {
  // An unset shell variable must not turn the option off.
  return single(app, "--base", args.base, "REV", about)->check([](const std::string& given) {
    return given.empty() ? "the revision is empty" : "";
  });
}

void add_check(CLI::App& app, Arguments& args) {
  app.add_option("paths", args.check.project.paths,
                 "Files and folders (default: this folder); - is standard input")
      ->type_name("PATH");
  choice(app, "--format", args.format, kCheckFormats, "The report's format");
  single(app, "-o,--output", args.output, "FILE", "Write the report here");
  repeatable(app, "--report", args.reports, "FORMAT=FILE", "Also write a report in FORMAT to FILE");
  choice(app, "--fail-on", args.check.fail_on, "error|warning|note|never",
         "The lowest severity that makes the exit status 1 (default: warning)");
  auto* fix = app.add_flag("--fix", args.fix, "Apply the fixes that are proved safe");
  auto* diff =
      app.add_flag("--diff", args.diff, "Print the safe fixes as a patch instead of applying them")
          ->excludes(fix);
  single(app, "--baseline", args.check.baseline, "FILE",
         "Do not report the findings that this baseline file lists");
  auto* base = add_base(
      app, args, "Report only findings that the merge base with this revision does not have");
  single(app, "--write-baseline", args.check.write_baseline, "FILE",
         "Write the current findings to this baseline file")
      ->excludes(base)
      ->excludes(fix)
      ->excludes(diff);
  app.add_flag("--force-exclude", args.check.project.force_exclude,
               "Apply the configuration's excludes to named files too");
  app.add_flag("!--no-respect-gitignore", args.check.project.respect_gitignore,
               "Check the files that git ignores too");
  single(app, "--stdin-filename", args.check.project.stdin_filename, "NAME",
         "Treat standard input as this file, for its format, folder and configuration");
  app.add_option("-j,--jobs", args.check.project.jobs, "Threads (default: one for each core)")
      ->type_name("N");
  add_settings(app, args.check.project);
}

void add_simulate(CLI::App& app, Arguments& args) {
  auto* policies = app.add_option("policies", args.check.project.paths, "The policies of one role")
                       ->type_name("POLICY");
  auto* action = single(app, "--action", args.question.action, "ACTION",
                        "Trace one request for this action, such as ec2:RunInstances");
  single(app, "--resource", args.question.resource, "ARN", "The resource of the --action request")
      ->needs(action);
  repeatable(app, "--tag", args.question.tags, "KEY=VALUE", "A tag on that resource")
      ->needs(action);
  repeatable(app, "--context", args.question.context, "KEY=VALUE",
             "A condition key and its value in the request")
      ->needs(action);
  single(app, "--principal", args.question.principal, "ARN",
         "The caller, for a trust or resource policy")
      ->needs(action);
  single(app, "--role", args.question.role, "NAME",
         "The role that makes the request, if the files declare several")
      ->needs(action);
  single(app, "--batch", args.batch, "FILE", "Decide one request for each line of JSON")
      ->excludes(action)
      ->excludes(policies);
  choice(app, "--format", args.format, "text|json", "The output's format");
  add_settings(app, args.check.project);
}

void add_split(CLI::App& app, Arguments& args) {
  app.add_option("policy", args.check.project.paths, "An identity policy; - is standard input")
      ->type_name("POLICY")
      ->expected(1)
      ->allow_extra_args(false)
      ->required();
  auto* folder = single(app, "--out-dir", args.out_dir, "DIR",
                        "Write two policies, NAME-read.json and NAME-write.json, to this folder");
  app.add_flag("--force", args.force, "Overwrite existing files in --out-dir")->needs(folder);
  add_settings(app, args.check.project);
}

void add_diff(CLI::App& app, Arguments& args) {
  app.add_option("paths", args.check.project.paths,
                 "OLD and NEW, each a file, a folder or REV:path in git; with --base, the paths to "
                 "compare (default: this folder)")
      ->type_name("PATH");
  add_base(app, args, "Compare the working tree with its merge base with this revision");
  choice(app, "--format", args.format, "text|json|markdown", "The output's format");
  add_settings(app, args.check.project);
}

void add_generate(CLI::App& app, Arguments& args) { add_settings(app, args.check.project); }

void add_why(CLI::App& app, Arguments& args) {
  app.add_option("paths", args.check.project.paths,
                 "The role's files, or folders (default: this folder)")
      ->type_name("PATH");
  auto* message = single(app, "--message", args.message, "TEXT", "A pasted AccessDenied message");
  single(app, "--log", args.log, "FILE",
         "A controller's log or CloudTrail records; - is standard input")
      ->excludes(message);
  choice(app, "--format", args.format, "text|json", "The output's format");
  add_settings(app, args.check.project);
}

void add_graph(CLI::App& app, Arguments& args) {
  app.add_option("paths", args.check.project.paths, "Files and folders (default: this folder)")
      ->type_name("PATH");
  choice(app, "--format", args.format, "dot|mermaid|json", "The output's format");
  add_settings(app, args.check.project);
}

void add_rules(CLI::App& app, Arguments& args) {
  app.add_option("id", args.rule, "Show this rule's page")->type_name("ID");
}

struct Command {
  const char* name;
  const char* about;
  void (*add_options)(CLI::App&, Arguments&);
  int (*run)(const Arguments&, const FileSystem&, const Console&);
  bool walks = false;  // it takes folders, and the working folder by default
};

constexpr auto kCommands = std::to_array<Command>({
    {"check", "Report calls that will be denied and permissions that are too broad", add_check,
     run_check, true},
    {"simulate", "Show the verdict on each call of a workload, or on one request", add_simulate,
     run_simulate},
    {"split",
     "Split a policy into read and write statements, and move reads out of conditions that they "
     "cannot satisfy",
     add_split, run_split},
    {"diff", "Show the access that a change adds and removes; exit 1 if it adds any", add_diff,
     run_diff},
    {"generate", "Print a least-privilege policy for a workload", add_generate, run_generate},
    {"why", "Trace an AccessDenied error to the policy line that caused it", add_why, run_why,
     true},
    {"graph", "Draw who can reach what, with denied calls and dangerous paths", add_graph,
     run_graph, true},
    {"rules", "List the rules, or show one", add_rules, run_rules},
});

bool is_set(const char* variable) {
  const char* value = std::getenv(variable);
  return value != nullptr && *value != '\0';
}

bool wants_colour(std::string_view when, const Console& console) {
  if (when != "auto") return when == "always";
  return !is_set("NO_COLOR") &&
         (is_set("FORCE_COLOR") || is_set("CLICOLOR_FORCE") || console.out_is_terminal);
}

/// Throws `Error` if a path on the command line is a link that leads out of its repository.
void refuse_links_out(const Arguments& args, const FileSystem& files) {
  const auto refuse = [&](std::string_view path) { refuse_link_out_of_repository(files, path); };
  const CheckOptions& check = args.check;
  const Settings& settings = check.project.settings;
  for (const auto* paths :
       {&check.project.paths, &settings.resources, &settings.scp, &settings.variable_files})
    std::ranges::for_each(*paths, refuse);
  for (const std::string& name : settings.workloads) {
    if (names_profile_file(name)) refuse(name);
  }
  for (const auto* path : {&check.project.config, &check.baseline, &check.write_baseline,
                           &settings.boundary, &args.output, &args.out_dir, &args.batch, &args.log})
    refuse(*path);
  for (const std::string& report : args.reports) refuse(after(report, "="));
}

/// Runs the command. Standard input can be read only once, so it is first stored in an overlay
/// file.
int run_with_input(const Command& command, const Arguments& args, const FileSystem& files,
                   const Console& console) {
  const Path piped = args.check.project.piped_file(files);
  if (!piped) return command.run(args, files, console);
  Overlay with_input(&files);
  with_input.set(piped, files.read_all(files.standard_input()));
  return command.run(args, with_input, console);
}

int parse_and_run(std::vector<std::string> words, const FileSystem& files, const Console& console) {
  CLI::App app("Checks the IAM policies of EKS workloads against the calls they make, offline.",
               "rolecall");
  app.set_version_flag("--version", format_text("rolecall {} (AWS catalog of {})", version(),
                                                catalog::kTables.date));
  app.footer("Exit status: 0 clean, 1 findings, 2 could not do the job.");
  app.require_subcommand(0, 1);
  Arguments args;
  std::string colour = "auto";
  const Command* chosen = nullptr;
  std::vector<std::string_view> names;
  for (const Command& command : kCommands) {
    names.emplace_back(command.name);
    CLI::App& subcommand = *app.add_subcommand(command.name, command.about);
    // Declaring every command's options would take longer than checking a policy.
    if (words.empty() || words[0] != command.name) continue;
    chosen = &command;
    choice(subcommand, "--color", colour, "auto|always|never", "Colour in text output");
    command.add_options(subcommand, args);
  }
  if (chosen == nullptr && !words.empty() && !words[0].starts_with('-')) {
    throw Error(format_text("unknown command \"{}\"{}", words[0], suggestion(words[0], names)));
  }
  try {
    std::ranges::reverse(words);
    app.parse(words);
  } catch (const CLI::Success& request) {
    return app.exit(request, console.out, console.err);
  } catch (const CLI::ParseError& error) {
    throw Error(format_text("{} (--help lists the options)", error.what()));
  }
  if (chosen == nullptr) {
    console.err << app.help();
    return kFailed;
  }
  ProjectOptions& project = args.check.project;
  if (chosen->walks && project.paths.empty())
    project.paths = {project.stdin_filename.empty() ? "." : "-"};
  refuse_links_out(args, files);
  args.colour = wants_colour(colour, console);
  return run_with_input(*chosen, args, files, console);
}

}  // namespace

int run_cli(std::vector<std::string> args, const Console& console, const FileSystem* files) try {
  std::optional<Disk> disk;
  const int status =
      parse_and_run(std::move(args), files != nullptr ? *files : disk.emplace(), console);
  if (!console.out.flush()) throw Error("cannot write to standard output");
  return status;
} catch (const std::exception& error) {
  console.err << "rolecall: " << printable(error.what()) << '\n';
  return kFailed;
}

}  // namespace rolecall
