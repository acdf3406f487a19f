// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

/// Who may mint and burn. The demo's stand-ins leave governance open to anyone.
contract WbtcMembers {
    address public custodian;
    address[] private merchants;

    event CustodianSet(address indexed custodian);
    event MerchantAdd(address indexed merchant);
    event MerchantRemove(address indexed merchant);

    function setCustodian(address custodian_) external {
        custodian = custodian_;
        emit CustodianSet(custodian_);
    }

    function addMerchant(address merchant) external {
        merchants.push(merchant);
        emit MerchantAdd(merchant);
    }

    function removeMerchant(address merchant) external {
        merchants[indexOf(merchant)] = merchants[merchants.length - 1];
        merchants.pop();
        emit MerchantRemove(merchant);
    }

    function getMerchants() external view returns (address[] memory) {
        return merchants;
    }

    function isMerchant(address account) external view returns (bool) {
        return indexOf(account) < merchants.length;
    }

    function indexOf(address account) private view returns (uint256 index) {
        while (index < merchants.length && merchants[index] != account) index++;
    }
}
