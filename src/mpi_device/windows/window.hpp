// A window as its origin sees it: who its members are, and where their memory is.
#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <unordered_map>

#include "mpi_device/windows/target_side.hpp"
#include "mpi_device/windows/window_check.hpp"
#include "rma/context_set.hpp"
#include "rma/one_sided.hpp"
#include "symmetric_heap/shared_place.hpp"

namespace isomer::device {

/// What a rank brings to a new window.
struct LocalPart {
  std::optional<Bytes> memory;  // none for a dynamic window
  std::int64_t unit = 1;
  std::optional<symmetric::Place> shared;
  int host = 0;                      // the member in whose segment `shared` lies
  bool updates_in_hardware = false;  // the same on every member

  /// Where a window that has a segment of its own is mapped. Its places are offsets in there.
  std::byte* segment = nullptr;

  std::byte* map(symmetric::Place place, std::size_t size, ProcessId of_host) const noexcept {
    return segment != nullptr ? segment + place.offset : map_shared(place, size, of_host);
  }
};

/// The target of an operation. Its data covers `span` bytes, from `lowest` past the displacement.
struct TargetBuffer {
  int member;
  std::int64_t displacement;
  std::size_t size;  // packed
  const layout::Layout* layout;
  std::int64_t lowest;
  std::size_t span;
};

/// Where a target lies. The offsets of its layout count from here; if it has none, it starts here.
struct Location {
  ProcessId process;
  symmetric::Place place;
  std::int64_t offset;                   // the place's, which may lie before the window
  std::optional<std::uintptr_t> mapped;  // in this process
  bool is_split = false;                 // over several attachments
};

class Window {
 public:
  /// All that the fast path reads about a member on this node.
  struct alignas(cache_line) Neighbour {
    void set_open(bool opens, bool flushes_plainly) noexcept {
      open_size.store(opens ? mapped_size : 0, std::memory_order_release);
      is_open.store(opens, std::memory_order_release);
      has_plain_flush.store(opens && flushes_plainly, std::memory_order_relaxed);
    }

    // Release and acquire: a thread that finds it open is inside the epoch that another began.
    std::atomic<std::size_t> open_size{0};  // of mapped memory, during an access epoch; or else 0
    std::atomic<bool> is_open{false};       // mapped or not
    std::atomic<bool> has_plain_flush{false};
    std::byte* base = nullptr;
    std::size_t mapped_size = 0;  // 0 if the fast paths are shut
    std::int64_t unit = 0;
    Control* control = nullptr;  // null if the member is on another node
  };

  /// `share` is collective: it gives this member's `TargetInfo` to all, and returns once all have
  /// called.
  Window(WindowMembers members, const LocalPart& own,
         const std::function<TargetTable(const TargetInfo&)>& share);

  /// Every member has completed its operations, and all have met since.
  ~Window() = default;
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;

  const WindowMembers& members() const noexcept { return members_; }
  const TargetInfo& member(int index) const noexcept { return targets_[index]; }
  TargetSide& own_side() noexcept { return own_side_; }
  rma::ContextSet& contexts() noexcept { return contexts_; }
  ProcessId process_of(int member) const noexcept { return members_.processes[member]; }
  int member_count() const noexcept { return static_cast<int>(member_count_); }
  bool is_dynamic() const noexcept { return is_dynamic_; }

  /// Null unless checks are enabled. The fast paths are then shut.
  WindowCheck* check() const noexcept { return check_.get(); }

  /// Null for any number that is outside the range of this node's members.
  [[gnu::always_inline]] Neighbour* neighbour(int member) const noexcept {
    const unsigned index = static_cast<unsigned>(member) - first_neighbour_;
    if (index >= neighbour_count_) return nullptr;
    Neighbour* const found = &neighbours_[index];
    if (found == nullptr) __builtin_unreachable();
    return found;
  }
  std::span<Neighbour> neighbours() const noexcept { return {neighbours_.get(), neighbour_count_}; }

  /// Null means only "not on the fast path": the access may be wrong, or out of direct reach.
  [[gnu::always_inline]] std::byte* try_map(int member, std::int64_t displacement,
                                            std::size_t size) const noexcept {
    const Neighbour* const near = neighbour(member);
    std::int64_t offset = 0;
    if (near == nullptr || __builtin_mul_overflow(displacement, near->unit, &offset) ||
        !fits(static_cast<std::size_t>(offset), size,
              near->open_size.load(std::memory_order_acquire))) [[unlikely]] {
      return nullptr;
    }
    std::byte* const mapped = near->base + offset;
    if (mapped == nullptr) __builtin_unreachable();  // spares the caller a compare
    return mapped;
  }

  /// The fast path of `locate`, for contiguous bytes. False means only "not on the fast path".
  [[gnu::always_inline]] bool try_place(int member, std::int64_t displacement, std::size_t size,
                                        symmetric::Place& place) const noexcept {
    if (static_cast<unsigned>(member) >= placeable_count_) return false;
    const TargetInfo& owner = targets_[member];  // whose size is 0 in a dynamic window
    std::int64_t offset = 0;
    if (__builtin_mul_overflow(displacement, owner.unit, &offset)) return false;
    place = {owner.region, static_cast<std::uint64_t>(offset)};
    return fits(static_cast<std::size_t>(offset), size, owner.size);
  }

  /// Null if the member is on another node.
  Control* control_of(int member) const noexcept {
    const Neighbour* const near = neighbour(member);
    return near != nullptr ? near->control : nullptr;
  }

  bool updates_in_hardware() const noexcept { return updates_in_hardware_; }

  bool is_mapped(int member) const noexcept {
    const Neighbour* const near = neighbour(member);
    return near != nullptr && near->base != nullptr;
  }

  /// For a member whose memory is mapped.
  [[gnu::always_inline]] Updater updater(int member, const Update& update,
                                         const layout::Reduction& reduction) const {
    return {*neighbour(member)->control, updates_in_hardware_, update, reduction};
  }

  /// Fails unless all of the target, which is not empty, is inside its member's window.
  Location locate(const TargetBuffer& target);

  /// The program's notification, which follows this thread's operations. `immediate` is put at
  /// `place` first. That is in the member's region, which also numbers its queue of notifications.
  [[gnu::always_inline]] void notify(int member, int tag, symmetric::Place place,
                                     ConstBytes immediate) {
    const ProcessId process = process_of(member);
    notify::send(contexts_.after_accumulates(process), process,
                 notification(Notice::from_program, tag, place), place, immediate);
  }
  void notify(int member, int tag);

  /// One of an epoch's, which follows what the main context has been given.
  void notify(int member, Notice kind);

  /// An atomic operation on the word at `offset` in a member's `Control`, as a message. If it
  /// fetches, `previous` is there on return.
  void send_to_control(int member, std::size_t offset, rma::AtomicOp op, std::uint64_t operand,
                       std::uint64_t* previous, std::uint64_t expected = 0);

  /// Fails if a target has refused an operation that this rank has completed.
  void raise_refusals() {
    if (is_dynamic_) look_for_refusals();
  }

  std::string name_in_waits() const { return label.empty() ? "a window" : label; }

 private:
  struct KnownAttachments {
    Attachments attachments;
    std::uint32_t detachments = 0;
  };

  [[gnu::always_inline]] notify::Notification notification(Notice kind, int tag,
                                                           symmetric::Place place) const noexcept {
    return {static_cast<std::uint32_t>(place.region),
            {static_cast<std::uint32_t>(kind), members_.own, tag}};
  }

  static TargetInfo describe(const TargetSide& side, const LocalPart& own) noexcept;
  std::optional<Attachment> find_attachment(int member, std::uint64_t address, std::size_t size);
  void look_for_refusals();
  void locate_attached(const TargetBuffer& target, std::uint64_t lowest, Location& location);

  unsigned first_neighbour_ = 0;
  unsigned neighbour_count_ = 0;
  std::unique_ptr<Neighbour[]> neighbours_;
  WindowMembers members_;
  unsigned member_count_;
  unsigned placeable_count_ = 0;  // the same, unless the fast paths are shut
  bool is_dynamic_;
  bool updates_in_hardware_;
  TargetSide own_side_;
  std::unique_ptr<WindowCheck> check_;  // made before `targets_` lets the peers in
  TargetTable targets_;
  std::mutex known_mutex_;
  std::unordered_map<int, KnownAttachments> known_;  // by member
  rma::ContextSet contexts_;

 public:
  std::string label;  // such as "the window 'halo'"; empty until the program names it
};

}  // namespace isomer::device
