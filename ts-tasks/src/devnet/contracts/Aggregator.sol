// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

/// A Chainlink aggregator. Anvil copies and hashes all storage at every block, so the rounds are not stored: they are
/// appended to this code, the first round last, one word each, and `transmit` reveals the next.
contract Aggregator {
    uint8 public constant decimals = 8;
    address private immutable proxy;
    uint80 private latest;

    event AnswerUpdated(int256 indexed current, uint256 indexed roundId, uint256 updatedAt);

    constructor(address proxy_) {
        proxy = proxy_;
    }

    function transmit() external {
        (int256 answer, uint256 updatedAt) = read(++latest);
        require(updatedAt == block.timestamp, "not this round's time");
        emit AnswerUpdated(answer, latest, updatedAt);
    }

    function latestRoundData() external view returns (uint80, int256, uint256, uint256, uint80) {
        return getRoundData(latest);
    }

    function getRoundData(uint80 round) public view returns (uint80, int256, uint256, uint256, uint80) {
        require(msg.sender == proxy || msg.sender == tx.origin, "No access");
        require(round > 0 && round <= latest, "No data present");
        (int256 answer, uint256 updatedAt) = read(round);
        return (round, answer, updatedAt, updatedAt, round);
    }

    function read(uint256 round) private pure returns (int256 answer, uint256 updatedAt) {
        int256 word;
        assembly {
            codecopy(0, sub(codesize(), mul(round, 32)), 32)
            word := mload(0)
        }
        return (word >> 64, uint64(uint256(word)));
    }
}
