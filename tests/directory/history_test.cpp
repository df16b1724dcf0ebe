// Every rank draws the same random history, plays all of it on a plain array, and plays its own
// steps on the directory. Within a phase, no step conflicts with another actor's.
#include <random>
#include <span>
#include <thread>

#include "directory/fixture.hpp"

namespace isomer::directory {
namespace {

using Cell = std::uint16_t;

constexpr std::size_t cells = 1500;
constexpr std::size_t longest_step = 150;
constexpr int most_held = 3;

struct Step {
  std::size_t first;
  std::size_t count;
  bool writes;
  bool blocks;
  bool stays_held;  // over the actor's next steps
  Cell change;
  std::vector<Cell> expected;
};

Cell changed(Cell cell, Cell change) { return static_cast<Cell>(cell * 31 + change); }

class SerialModel {
 public:
  SerialModel(unsigned seed, std::size_t actors) : random_(seed), actors_(actors) {
    // Drawing from few ranges makes copies be used again.
    for (int index = 0; index < 40; ++index) places_.push_back(random_() % (cells - longest_step));
  }

  /// By actor.
  std::vector<std::vector<Step>> next_phase() {
    std::vector<std::vector<Step>> steps(actors_);
    for (std::size_t draw = 0; draw < 6 * actors_; ++draw) {
      const std::size_t actor = random_() % actors_;
      const std::size_t skipped = random_() % 2 * (random_() % longest_step);
      const std::size_t count =
          skipped == 0 ? longest_step : 1 + random_() % (longest_step - skipped);
      Step step{places_[random_() % places_.size()] + skipped,
                count,
                random_() % 3 == 0,
                random_() % 2 == 0,
                random_() % 3 == 0,
                static_cast<Cell>(random_()),
                {}};
      if (conflicts(step, actor, steps)) continue;
      for (Cell& cell : std::span(cells_).subspan(step.first, step.count)) {
        step.expected.push_back(cell);
        if (step.writes) cell = changed(cell, step.change);
      }
      steps[actor].push_back(step);
    }
    return steps;
  }

  const std::vector<Cell>& contents() const { return cells_; }

 private:
  static bool conflicts(const Step& step, std::size_t actor,
                        const std::vector<std::vector<Step>>& steps) {
    int held = 0;
    for (std::size_t other = 0; other < steps.size(); ++other) {
      for (const Step& earlier : steps[other]) {
        const bool overlaps =
            earlier.first < step.first + step.count && step.first < earlier.first + earlier.count;
        const bool is_concurrent = other != actor || earlier.stays_held;
        if (overlaps && is_concurrent && (earlier.writes || step.writes)) return true;
        held += other == actor && earlier.stays_held ? 1 : 0;
      }
    }
    return step.stays_held && held == most_held;
  }

  std::mt19937 random_;
  std::size_t actors_;
  std::vector<std::size_t> places_;
  std::vector<Cell> cells_ = std::vector<Cell>(cells);
};

template <class T>
void finish(Access<T>& access, const Step& step) {
  while (step.change % 2 == 0 && !access.is_ready()) std::this_thread::yield();
  EXPECT_EQ(std::vector<Cell>(access.begin(), access.end()), step.expected) << step.first;
  if constexpr (!std::is_const_v<T>) {
    for (Cell& cell : access) cell = changed(cell, step.change);
  }
  access.release();
}

template <class T>
std::function<void()> begin(Directory& directory, Pointer<Cell> start, const Step& step) {
  const Pointer<Cell> first = start + static_cast<std::ptrdiff_t>(step.first);
  const auto access =
      std::make_shared<Access<T>>(step.blocks ? directory.acquire<T>(first, step.count)
                                              : directory.request<T>(first, step.count));
  return [access, &step] { finish(*access, step); };
}

void play(Directory& directory, Pointer<Cell> start, const std::vector<Step>& steps) {
  std::vector<std::function<void()>> held;
  for (const Step& step : steps) {
    const auto end = (step.writes ? begin<Cell> : begin<const Cell>)(directory, start, step);
    step.stays_held ? held.push_back(end) : end();
  }
  for (const auto& end : held) end();
}

class Histories : public mpi_test::World {
 protected:
  void check(unsigned seed, const Kind& kind, std::size_t threads) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    // Just room for what can be held at once, so that copies are evicted all the time.
    Directory directory(MPI_COMM_WORLD, threads * (most_held + 2) * longest_step * sizeof(Cell));
    const Allocation data = directory.allocate(cells * sizeof(Cell), kind);
    SerialModel model(seed, size * threads);
    for (int phase = 0; phase < 25; ++phase) {
      const auto steps = model.next_phase();
      const auto act = [&](std::size_t thread) {
        play(directory, data.pointer<Cell>(), steps[rank * threads + thread]);
      };
      std::vector<std::thread> others;
      for (std::size_t thread = 1; thread < threads; ++thread) others.emplace_back(act, thread);
      act(0);
      for (std::thread& other : others) other.join();
      MPI_Barrier(MPI_COMM_WORLD);
    }
    for (const Range& own : data.ranges_at(rank)) {
      auto home = directory.acquire<const Cell>(own);
      EXPECT_TRUE(
          std::equal(home.begin(), home.end(), &model.contents()[own.offset / sizeof(Cell)]));
    }
  }

  std::vector<Kind> kinds() const {
    const auto scattered = [](std::size_t index, std::size_t, int homes) {
      return static_cast<int>(index * index / 3 % homes);
    };
    return {Kind::even(128), Kind::block_cyclic(70), Kind::even(4096).on({last}),
            Kind::by_rule(34, scattered)};
  }
};

TEST_F(Histories, AgreeWithASerialModel) {
  unsigned seed = 0;
  for (const Kind& kind : kinds()) {
    for (int repeat = 0; repeat < 3; ++repeat) check(++seed, kind, 1);
  }
}

TEST_F(Histories, OfSeveralThreadsAgreeWithASerialModel) {
  unsigned seed = 100;
  for (const Kind& kind : kinds()) check(++seed, kind, 3);
}

}  // namespace
}  // namespace isomer::directory
