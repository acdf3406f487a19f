// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import "./WbtcController.sol";

/// Has the real Factory's events, getters and request hashes. Requests are settled by nonce, not by hash.
contract WbtcFactory {
    enum Status { Pending, Canceled, Approved, Rejected }

    struct Request {
        address requester;
        uint56 amount;
        uint32 timestamp;
        Status status;
        string btcDepositAddress;
        string btcTxid;
    }

    WbtcController public immutable controller;
    mapping(address => string) public custodianBtcDepositAddress;
    mapping(address => string) public merchantBtcDepositAddress;
    Request[] private mints;
    Request[] private burns;

    event CustodianBtcDepositAddressSet(address indexed merchant, address indexed sender, string btcDepositAddress);
    event MerchantBtcDepositAddressSet(address indexed merchant, string btcDepositAddress);
    event MintRequestAdd(uint256 indexed nonce, address indexed requester, uint256 amount, string btcDepositAddress, string btcTxid, uint256 timestamp, bytes32 requestHash);
    event MintRequestCancel(uint256 indexed nonce, address indexed requester, bytes32 requestHash);
    event MintConfirmed(uint256 indexed nonce, address indexed requester, uint256 amount, string btcDepositAddress, string btcTxid, uint256 timestamp, bytes32 requestHash);
    event MintRejected(uint256 indexed nonce, address indexed requester, uint256 amount, string btcDepositAddress, string btcTxid, uint256 timestamp, bytes32 requestHash);
    event Burned(uint256 indexed nonce, address indexed requester, uint256 amount, string btcDepositAddress, uint256 timestamp, bytes32 requestHash);
    event BurnConfirmed(uint256 indexed nonce, address indexed requester, uint256 amount, string btcDepositAddress, string btcTxid, uint256 timestamp, bytes32 inputRequestHash);

    modifier onlyMerchant() {
        require(controller.members().isMerchant(msg.sender), "not a merchant");
        _;
    }

    modifier onlyCustodian() {
        require(msg.sender == controller.members().custodian(), "not the custodian");
        _;
    }

    constructor(WbtcController controller_) {
        controller = controller_;
    }

    function setCustodianBtcDepositAddress(address merchant, string calldata btcAddress) external onlyCustodian {
        custodianBtcDepositAddress[merchant] = btcAddress;
        emit CustodianBtcDepositAddressSet(merchant, msg.sender, btcAddress);
    }

    function setMerchantBtcDepositAddress(string calldata btcAddress) external onlyMerchant {
        merchantBtcDepositAddress[msg.sender] = btcAddress;
        emit MerchantBtcDepositAddressSet(msg.sender, btcAddress);
    }

    function addMintRequest(uint56 amount, string memory btcTxid) external onlyMerchant {
        uint256 nonce = mints.length;
        Request memory r = open(mints, amount, custodianBtcDepositAddress[msg.sender], btcTxid);
        emit MintRequestAdd(nonce, r.requester, r.amount, r.btcDepositAddress, r.btcTxid, r.timestamp, hash(r, nonce));
    }

    function cancelMintRequest(uint256 nonce) external onlyMerchant {
        Request memory r = settle(mints[nonce], Status.Canceled);
        emit MintRequestCancel(nonce, r.requester, hash(r, nonce));
    }

    function confirmMintRequest(uint256 nonce) external onlyCustodian {
        Request memory r = settle(mints[nonce], Status.Approved);
        controller.mint(r.requester, r.amount);
        emit MintConfirmed(nonce, r.requester, r.amount, r.btcDepositAddress, r.btcTxid, r.timestamp, hash(r, nonce));
    }

    function rejectMintRequest(uint256 nonce) external onlyCustodian {
        Request memory r = settle(mints[nonce], Status.Rejected);
        emit MintRejected(nonce, r.requester, r.amount, r.btcDepositAddress, r.btcTxid, r.timestamp, hash(r, nonce));
    }

    function burn(uint56 amount) external onlyMerchant {
        uint256 nonce = burns.length;
        Request memory r = open(burns, amount, merchantBtcDepositAddress[msg.sender], "");
        controller.token().transferFrom(msg.sender, address(controller), amount);
        controller.burn(amount);
        emit Burned(nonce, r.requester, r.amount, r.btcDepositAddress, r.timestamp, hash(r, nonce));
    }

    /// The txid changes the stored hash, but the event carries the one from before.
    function confirmBurnRequest(uint256 nonce, string memory btcTxid) external onlyCustodian {
        Request memory r = settle(burns[nonce], Status.Approved);
        burns[nonce].btcTxid = btcTxid;
        emit BurnConfirmed(nonce, r.requester, r.amount, r.btcDepositAddress, btcTxid, r.timestamp, hash(r, nonce));
    }

    function getMintRequestsLength() external view returns (uint256) {
        return mints.length;
    }

    function getBurnRequestsLength() external view returns (uint256) {
        return burns.length;
    }

    function getMintRequest(uint256 nonce) external view returns (uint256, address, uint256, string memory, string memory, uint256, string memory, bytes32) {
        return describe(mints[nonce], nonce);
    }

    function getBurnRequest(uint256 nonce) external view returns (uint256, address, uint256, string memory, string memory, uint256, string memory, bytes32) {
        return describe(burns[nonce], nonce);
    }

    function open(Request[] storage list, uint56 amount, string memory btcAddress, string memory btcTxid) private returns (Request memory r) {
        r = Request(msg.sender, amount, uint32(block.timestamp), Status.Pending, btcAddress, btcTxid);
        list.push(r);
    }

    function settle(Request storage request, Status status) private returns (Request memory) {
        require(request.status == Status.Pending, "not pending");
        request.status = status;
        return request;
    }

    function describe(Request memory r, uint256 nonce) private pure returns (uint256, address, uint256, string memory, string memory, uint256, string memory status, bytes32 requestHash) {
        status = ["pending", "canceled", "approved", "rejected"][uint256(r.status)];
        requestHash = hash(r, nonce);
        return (nonce, r.requester, r.amount, r.btcDepositAddress, r.btcTxid, r.timestamp, status, requestHash);
    }

    function hash(Request memory r, uint256 nonce) private pure returns (bytes32) {
        return keccak256(abi.encode(r.requester, r.amount, r.btcDepositAddress, r.btcTxid, nonce, r.timestamp));
    }
}
