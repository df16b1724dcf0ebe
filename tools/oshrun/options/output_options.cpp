// The options that label the ranks' output, or send it to files. Each comes down to patterns.
#include "options/lists.hpp"
#include "options/table.hpp"
#include "settings/values.hpp"

namespace isomer::oshrun {
namespace {

const std::string& checked_pattern(const std::string& pattern) {
  static_cast<void>(expand_pattern(pattern, {}));
  return pattern;
}

void tag_lines(OutputOptions& output) { output.labels = {"[%j,%r]<stdout>:", "[%j,%r]<stderr>:"}; }

/// Open MPI's files come in pairs: `path`, then `middle`, then one of `ends`.
void copy_to_files(OutputOptions& output, const std::string& path, std::string_view middle,
                   const std::array<std::string_view, 2>& ends) {
  if (path.empty() || path.starts_with('-')) fail("it must give a path");
  std::string literal;
  for (const char letter : path) literal += letter == '%' ? "%%" : std::string(1, letter);
  for (const int stream : {0, 1}) {
    output.files[stream] = fmt::format("{}{}{}", literal, middle, ends[stream]);
  }
  output.copies = true;
}

/// "FOLDER[:nojobid][,nocopy]". The folder's name may hold colons too.
void set_output_folder(Draft& draft, Values values) {
  std::string folder = values[0];
  bool copies = true;
  bool has_job = true;
  for (std::size_t at = 0; (at = folder.find_last_of(":,")) != std::string::npos;
       folder.erase(at)) {
    const std::string word = as_keyword(folder.substr(at + 1));
    if (word != "nocopy" && word != "nojobid") break;
    (word == "nocopy" ? copies : has_job) = false;
  }
  copy_to_files(draft.request.output, folder, has_job ? "/%j/rank.%R/" : "/rank.%R/",
                {"stdout", "stderr"});
  draft.request.output.copies = copies;
}

/// Open MPI 5's list, such as "tag,dir=logs:nocopy".
void set_output(Draft& draft, Values values) {
  OutputOptions& output = draft.request.output;
  std::optional<bool> copies;
  for (const std::string& part : split(values[0], ",:")) {
    const std::size_t equals = part.find('=');
    const std::string word = as_keyword(part.substr(0, equals));
    const std::string path = equals != std::string::npos ? part.substr(equals + 1) : "";
    if (word == "tag") {
      tag_lines(output);
    } else if (word == "rank") {
      output.labels.fill("[%r] ");
    } else if (word == "timestamp") {
      output.has_times = true;
    } else if (word == "merge" || word == "merge-stderr-to-stdout") {
      output.merges = true;
    } else if (word == "dir" || word == "directory") {
      copy_to_files(output, path, "/%j/rank.%R/", {"stdout", "stderr"});
    } else if (word == "file" || word == "filename") {
      copy_to_files(output, path, ".%j.%R.", {"out", "err"});
    } else if (word == "copy" || word == "nocopy") {
      copies = word == "copy";
    } else {
      fail("'{}' is none of tag, rank, timestamp, merge, dir=FOLDER, file=NAME and nocopy", part);
    }
  }
  output.copies = copies.value_or(output.copies);
}

template <int stream>
void set_file_pattern(Draft& draft, Values values) {
  if (values[0].empty() || values[0].starts_with('-')) fail("it must be a path");
  draft.request.output.files[stream] = checked_pattern(values[0]);
}

constexpr auto output_table = std::to_array<Option>({
    {"-l -prepend-rank", "",
     [](Draft& draft, Values) { draft.request.output.labels.fill("[%r] "); },
     "begin each line with its rank"},
    {"--tag-output", "", [](Draft& draft, Values) { tag_lines(draft.request.output); },
     "begin it with its job, rank and stream"},
    {"-prepend-pattern", "PATTERN",
     [](Draft& draft, Values values) {
       draft.request.output.labels.fill(checked_pattern(values[0]));
     },
     "begin it with this, in which %r is the rank and %h the host"},
    {"--timestamp-output", "", [](Draft& draft, Values) { draft.request.output.has_times = true; },
     "begin it with the time"},
    {"--merge-stderr-to-stdout", "",
     [](Draft& draft, Values) { draft.request.output.merges = true; },
     "send standard error where standard output goes"},
    {"--output-filename", "FOLDER", set_output_folder,
     "copy each rank's output into FOLDER/1/rank.N"},
    {"-outfile-pattern", "PATTERN", set_file_pattern<0>,
     "write standard output to files such as out.%r instead"},
    {"-errfile-pattern", "PATTERN", set_file_pattern<1>, "the same for standard error"},
    {"-outfile", "FILE", set_file_pattern<0>},
    {"-errfile", "FILE", set_file_pattern<1>},
    {"--output", "LIST", set_output},
});

}  // namespace

std::span<const Option> output_options() { return output_table; }

}  // namespace isomer::oshrun
