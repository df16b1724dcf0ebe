// The directory and cache: one address space over the ranks of a communicator, for task runtimes.
//
// Memory is cut into pieces, each with a home rank and a version. A rank acquires a range, uses it
// through a local pointer, and releases it. An acquire sees every write that was released before
// it. Acquiring does not lock: the program keeps a writer apart from other users of the same bytes.
#pragma once

#include <mpi.h>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <stdexcept>
#include <type_traits>
#include <utility>
#include <vector>

namespace isomer::directory {

/// A call that throws this has changed no data. Its text names the call, the rank and the value.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Names the same bytes on every rank, and may be sent between ranks as bytes.
struct Range {
  std::uint64_t allocation = 0;
  std::uint64_t offset = 0;
  std::uint64_t size = 0;
};

/// Names the same element on every rank. It is checked when it is acquired.
template <class T>
struct Pointer {
  std::uint64_t allocation = 0;
  std::uint64_t offset = 0;  // in bytes

  Pointer operator+(std::ptrdiff_t count) const noexcept {
    return {allocation, offset + static_cast<std::uint64_t>(count) * sizeof(T)};
  }
  Pointer operator-(std::ptrdiff_t count) const noexcept { return *this + -count; }

  Range range(std::size_t count) const noexcept {
    return {allocation, offset, count <= UINT64_MAX / sizeof(T) ? count * sizeof(T) : UINT64_MAX};
  }
};

namespace detail {
class Hold;
class Placement;
class State;
}  // namespace detail

/// Where an allocation lives. Sizes are in bytes.
class Kind {
 public:
  /// Gives the home of one of `pieces` pieces, as a number below `homes`. It must give the same on
  /// every rank, and is called only while allocating.
  using Rule = std::function<int(std::size_t piece, std::size_t pieces, int homes)>;

  /// Each rank has one stretch of pieces, and their lengths differ by at most one piece.
  static Kind even(std::size_t piece_size = 4096) { return {Order::even, piece_size, {}}; }

  /// The pieces are dealt to the ranks in turn.
  static Kind block_cyclic(std::size_t piece_size) { return {Order::cyclic, piece_size, {}}; }

  static Kind by_rule(std::size_t piece_size, Rule rule) {
    return {Order::by_rule, piece_size, std::move(rule)};
  }

  /// The same kind over these ranks only, in this order.
  Kind on(std::vector<int> ranks) const {
    Kind subset = *this;
    subset.is_subset_ = true;
    subset.ranks_ = std::move(ranks);
    return subset;
  }

 private:
  friend detail::Placement;
  enum class Order { even, cyclic, by_rule };

  Kind(Order order, std::size_t piece_size, Rule rule)
      : order_(order), piece_size_(piece_size), rule_(std::move(rule)) {}

  Order order_;
  std::size_t piece_size_;
  Rule rule_;
  bool is_subset_ = false;
  std::vector<int> ranks_;
};

/// Owns global memory, which starts as zeros. All ranks free their allocations in the same order.
class Allocation {
 public:
  Allocation() noexcept = default;
  Allocation(Allocation&& other) noexcept = default;
  Allocation& operator=(Allocation&& other) noexcept;
  ~Allocation();

  Range range() const noexcept { return range_; }

  template <class T>
  Pointer<T> pointer() const noexcept {
    return {range_.allocation, 0};
  }

  /// The longest ranges whose home is `rank`, in order.
  std::vector<Range> ranges_at(int rank) const;

  /// Collective. Refused on all ranks if one has yet to release a part. The destructor frees it
  /// even so: such a part stays readable, but nobody sees it written.
  void free();

 private:
  friend class Directory;

  std::shared_ptr<detail::State> state_;
  Range range_;
};

/// What `Access` has for any type.
class UntypedAccess {
 public:
  /// Whether the data has come. Asking moves it along.
  bool is_ready();

  /// On return, a mutable range has been written home. Releasing again does nothing.
  void release();

 protected:
  UntypedAccess() noexcept;
  UntypedAccess(UntypedAccess&& other) noexcept;
  UntypedAccess& operator=(UntypedAccess&& other) noexcept;
  ~UntypedAccess();

  void* bytes();
  std::size_t byte_count() const noexcept;

 private:
  friend class Directory;

  std::unique_ptr<detail::Hold> hold_;
};

/// A range that this rank holds until it is released or destroyed. One thread uses it at a time.
template <class T>
class Access : public UntypedAccess {
 public:
  Access() noexcept = default;

  /// Waits for the data, if it has not come.
  T* data() { return static_cast<T*>(bytes()); }
  std::size_t size() const noexcept { return byte_count() / sizeof(T); }

  T* begin() { return data(); }
  T* end() { return data() + size(); }
  T& operator[](std::size_t index) { return data()[index]; }
};

/// Counts for this rank since the directory was made.
struct Statistics {
  std::uint64_t fetched_bytes = 0;
  std::uint64_t written_bytes = 0;  // from copies to their homes
  std::uint64_t evictions = 0;
  std::uint64_t cached_bytes = 0;  // now
  std::uint64_t reserved[4]{};     // so that counts can be added without a change of size
};

/// Any number of threads may acquire and release at once, if MPI's thread level lets them call MPI.
class Directory {
 public:
  /// Collective, as is the destructor. This rank's copies take at most `cache_size` bytes.
  Directory(MPI_Comm comm, std::size_t cache_size);
  ~Directory();
  Directory(const Directory&) = delete;
  Directory& operator=(const Directory&) = delete;

  /// Collective, with the same arguments on every rank.
  [[nodiscard]] Allocation allocate(std::size_t size, const Kind& kind = Kind::even());

  /// Returns at once. The range is constant if `T` is const, and otherwise mutable.
  template <class T>
  [[nodiscard]] Access<T> request(Range range) {
    return hold<T>("request", range);
  }

  /// Returns once the data has come.
  template <class T>
  [[nodiscard]] Access<T> acquire(Range range) {
    Access<T> access = hold<T>("acquire", range);
    access.data();
    return access;
  }

  template <class T>
  [[nodiscard]] Access<T> request(Pointer<std::remove_const_t<T>> first, std::size_t count = 1) {
    return request<T>(first.range(count));
  }

  template <class T>
  [[nodiscard]] Access<T> acquire(Pointer<std::remove_const_t<T>> first, std::size_t count = 1) {
    return acquire<T>(first.range(count));
  }

  /// The home of the range's first byte.
  int home_of(Range range) const;

  Statistics statistics() const;

 private:
  template <class T>
  Access<T> hold(const char* call, Range range) {
    static_assert(std::is_trivially_copyable<T>::value && alignof(T) <= 64,
                  "elements are copied as bytes, and aligned to at most 64");
    Access<T> access;
    hold(access, call, range, !std::is_const<T>::value, sizeof(T), alignof(T));
    return access;
  }
  void hold(UntypedAccess& access, const char* call, Range range, bool is_mutable,
            std::size_t element_size, std::size_t alignment);

  std::shared_ptr<detail::State> state_;
};

}  // namespace isomer::directory
