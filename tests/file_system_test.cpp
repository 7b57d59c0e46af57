// The disk, an overlay and a git revision give the same results.

#include "rolecall/fs/disk.h"
#include "rolecall/fs/overlay.h"
#include "rolecall/fs/revision.h"
#include "support.h"

namespace rolecall::test {
namespace {

/// Files, and links to a file, to a folder, to nothing and to themselves.
void put_tree() {
  put("a/one.json", "1");
  put("a/deep/two.json", "22");
  REQUIRE(shell("ln -s a/deep linked && ln -s ../one.json a/deep/up.json && ln -s gone dangling && "
                "ln -s loop loop")
              .status == 0);
  commit_all();
}

std::string listing(const FileSystem& files, std::string_view folder) {
  std::vector<std::string> entries;
  for (const DirEntry& entry : files.list(files.path(folder))) {
    if (entry.name != ".git")
      entries.push_back(entry.name + (entry.is_link ? "@" : "") +
                        "? /|"[static_cast<size_t>(entry.kind)]);
  }
  std::ranges::sort(entries);
  return joined(entries, ",");
}

void expect_the_tree(const FileSystem& files) {
  const Path one = files.path("a/one.json");
  for (const std::string& spelling : std::vector<std::string>{"./a//one.json", "a/deep/../one.json",
                                                              "linked/../one.json", one.key()}) {
    INFO(spelling);
    CHECK(files.path(spelling) == one);
    CHECK(files.read_all(files.path(spelling)) == "1");
  }
  CHECK(files.path("linked/two.json") == files.path("a/deep/two.json"));
  CHECK(files.path("linked/up.json") != one);
  CHECK(files.target(files.path("linked/up.json")) == one);
  CHECK(files.read_all(files.path("linked/up.json")) == "1");
  CHECK(files.read(files.path("linked/two.json"), 1) == "2");
  CHECK(files.kind(files.path("linked")) == FileKind::Folder);
  CHECK(files.kind(files.path("loop/x")) == FileKind::Missing);
  CHECK_THROWS_AS(files.read_all(files.path("dangling")), Unreadable);
  CHECK(listing(files, ".") == "a/,dangling@?,linked@/,loop@?");
  CHECK(listing(files, "linked/") == "two.json ,up.json@ ");
  CHECK(listing(files, "gone/").empty());
  CHECK(files.repository_of(one.folder_key()) == files.working_folder());
}

TEST_CASE("every file system resolves spellings and links alike") {
  const Workdir dir;
  put_tree();
  const Disk disk;
  expect_the_tree(disk);
  expect_the_tree(Overlay(&disk));
  REQUIRE(shell("rm -r a linked").status == 0);
  Git git;
  expect_the_tree(GitRevision(git, "HEAD", disk));
}

TEST_CASE("a path is shown as it was spelt, without its detours") {
  const Overlay files("/home/shop/");
  for (const auto& [spelling, shown] :
       std::vector<std::pair<std::string, std::string>>{{"./a//b.json", "a/b.json"},
                                                        {"x/../b.json", "b.json"},
                                                        {"../shop/a/", "a/"},
                                                        {".", ""},
                                                        {"..", "../"},
                                                        {"../other/b.json", "../other/b.json"},
                                                        {"/home/x/../shop/b", "/home/shop/b"}})
    CHECK(files.path(spelling).shown() == shown);
}

TEST_CASE("an overlay's text is read through every spelling, and is listed") {
  const Workdir dir;
  put_tree();
  const Disk disk;
  Overlay files(&disk);
  files.set(files.path("linked/up.json"), "changed");
  files.set(files.path("a/new/three.json"), "3");
  CHECK(files.read_all(files.path("a/one.json")) == "changed");
  CHECK(listing(files, "a/") == "deep/,new/,one.json ");
  CHECK(get("a/one.json") == "1");
}

TEST_CASE("a revision's paths start at the root, or with ./ at the working folder") {
  const Workdir dir;
  put_tree();
  const Workdir below("a");
  const Disk disk;
  Git git;
  const GitRevision head(git, "HEAD", disk);
  CHECK(head.named("a/one.json") == disk.path("one.json"));
  CHECK(head.named("./one.json").shown() == "HEAD:a/one.json");
  CHECK(head.kind(head.named("../../outside")) == FileKind::Missing);
  const GitRevision index(git, "", disk);
  CHECK(index.read_all(index.named("a/one.json")) == "1");
  const GitRevision unknown(git, "no-such-branch", disk);
  CHECK(unknown.kind(unknown.named("a/one.json")) == FileKind::Missing);
}

}  // namespace

}  // namespace rolecall::test
