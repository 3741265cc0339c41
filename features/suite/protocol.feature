@own-build
Feature: Pulumi's provider protocol

  @protocol
  Rule: Our protocol files agree with Pulumi's

    @descriptors
    Scenario: Field by field
      Then every field number and type of our protocol files is the same in Pulumi's SDK
