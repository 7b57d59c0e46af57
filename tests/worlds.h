// Small worlds of random policies, one for each family of operators, with every request in each.

#pragma once

#include "naive.h"
#include "random.h"
#include "rolecall/eval/request.h"

namespace rolecall::test {

struct World {
  std::string name;
  std::vector<std::string> operators;
  std::vector<std::string> operands;
  std::vector<std::string> values;  // that a request may have
  bool sets = false;
  std::vector<std::string> actions = {"s:a"};
  std::vector<std::string> action_patterns = {"s:a"};
  std::vector<std::string> resources = {"r"};
  std::vector<std::string> resource_patterns = {"*"};
  std::vector<std::string> keys = {"x:k"};
};

std::vector<World> worlds();
std::string random_statement(const World& world, Random& random);
std::vector<std::string> random_statements(const World& world, Random& random);
std::vector<NaiveRequest> all_requests(const World& world);

Request to_request(const NaiveRequest& naive);
NaiveRequest to_naive(const Request& request);

}  // namespace rolecall::test
