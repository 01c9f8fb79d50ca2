#pragma once

#include <stdexcept>

namespace muster {

/// The user asked for something that makes no sense. Commands exit with code 2.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A policy failed or broke the rules. Running it again would not help.
class PolicyError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace muster
