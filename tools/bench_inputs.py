"""Large inputs for the benchmark: many small teams, each with a role, a policy and a queue."""

import json
from typing import Any

ACCOUNT = "111122223333"
STOCK = ["AmazonEKSWorkerNodePolicy", "AmazonEKS_CNI_Policy", "AmazonEC2ContainerRegistryReadOnly"]


def document(*statements: dict[str, Any]) -> dict[str, Any]:
    return {"Version": "2012-10-17", "Statement": [{"Effect": "Allow", **s} for s in statements]}


def is_node(team: int) -> bool:
    return team % 50 == 0


def trust(team: int) -> dict[str, Any]:
    """Nodes trust EC2. The others form short chains, or trust the whole account."""
    principal = {"AWS": f"arn:aws:iam::{ACCOUNT}:" + (f"role/r{team - 1}" if team % 5 else "root")}
    if is_node(team):
        principal = {"Service": "ec2.amazonaws.com"}
    return document({"Action": "sts:AssumeRole", "Principal": principal})


def grants(team: int) -> dict[str, Any]:
    return document(
        {"Action": ["s3:GetObject", "s3:PutObject"], "Resource": f"arn:aws:s3:::team-{team}/*"},
        {"Action": "sqs:SendMessage", "Resource": f"arn:aws:sqs:eu-west-1:{ACCOUNT}:q{team}"},
        {"Action": "sts:AssumeRole", "Resource": f"arn:aws:iam::{ACCOUNT}:role/r{team + 1}"},
    )


def attached(team: int) -> list[str]:
    names = STOCK if is_node(team) else ["AdministratorAccess"] * (team % 500 == 4)
    return [f"arn:aws:iam::aws:policy/{name}" for name in names]


def module(team: int) -> str:
    return f"""provider "aws" {{ region = "eu-west-1" }}
resource "aws_iam_role" "team" {{
  name                = "team-{team}"
  assume_role_policy  = jsonencode({json.dumps(trust(team))})
  managed_policy_arns = {json.dumps(attached(team))}
}}
resource "aws_iam_role_policy" "team" {{
  role   = aws_iam_role.team.id
  policy = jsonencode({json.dumps(grants(team))})
}}
resource "aws_sqs_queue" "jobs" {{ name = "jobs-{team}" }}
"""


def template(resources: int) -> str:
    parts: dict[str, Any] = {}
    for team in range(resources // 4):
        role = {"AssumeRolePolicyDocument": trust(team), "ManagedPolicyArns": attached(team)}
        policy = {"PolicyName": "p", "PolicyDocument": grants(team), "Roles": [{"Ref": f"R{team}"}]}
        parts[f"R{team}"] = {"Type": "AWS::IAM::Role", "Properties": role}
        parts[f"P{team}"] = {"Type": "AWS::IAM::Policy", "Properties": policy}
        parts[f"Q{team}"] = {"Type": "AWS::SQS::Queue", "Properties": {"QueueName": f"q{team}"}}
        parts[f"B{team}"] = {"Type": "AWS::S3::Bucket", "Properties": {"BucketName": f"b{team}"}}
    return json.dumps({"Resources": parts}, indent=2)


def plan(megabytes: int) -> str:
    """One resource in five is IAM's. As in a real plan, each stands in two places."""
    planned, changes = [], []
    for team in range(megabytes * 116):
        role: dict[str, Any] = {"name": f"r{team}", "assume_role_policy": json.dumps(trust(team))}
        parts: list[tuple[str, dict[str, Any]]] = [
            ("aws_iam_role", {**role, "managed_policy_arns": attached(team)}),
            ("aws_iam_role_policy", {"role": f"r{team}", "policy": json.dumps(grants(team))}),
            *[("aws_sqs_queue", {f"setting_{i}": "value" for i in range(11)})] * 8,
        ]
        for index, (kind, values) in enumerate(parts):
            name = f"n{team}_{index}"
            head: dict[str, Any] = {"address": f"{kind}.{name}", "type": kind, "name": name}
            head["mode"] = "managed"
            change = {"actions": ["create"], "after": values, "after_unknown": {"arn": True}}
            planned.append({**head, "values": values})
            changes.append({**head, "change": change})
    versions = {"format_version": "1.2", "terraform_version": "1.9.0"}
    values = {"root_module": {"resources": planned}}
    return json.dumps({**versions, "planned_values": values, "resource_changes": changes})


def account(roles: int) -> str:
    details = [
        {
            "RoleName": f"r{team}",
            "Arn": f"arn:aws:iam::{ACCOUNT}:role/r{team}",
            "AssumeRolePolicyDocument": trust(team),
            "RolePolicyList": [{"PolicyName": "p", "PolicyDocument": grants(team)}],
            "AttachedManagedPolicies": [{"PolicyArn": arn} for arn in attached(team)],
        }
        for team in range(roles)
    ]
    return json.dumps({"RoleDetailList": details, "Policies": []}, indent=2)
